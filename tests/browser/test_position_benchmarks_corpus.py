import json

import pandas as pd
import pytest
from playwright.sync_api import expect
from steps import MARKUP, choose, lines, open_app, paste, serving, upload

import summarizers
from sumlens.samples import samples
from summarizers.evaluation.metrics.rouge import rouge
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import read_results


def tooltip(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    return page.locator("#vg-tooltip-element")


def test_links_on_a_cold_server(page, tmp_path):
    """The first reaches the page's script without app.py."""
    with serving(tmp_path) as url:
        for name, content in (("Benchmarks", ".sl-grid"), ("Position", ".sl-panel"), ("Corpus", ".sl-grid")):
            open_app(page, f"{url}/{name.lower()}")
            expect(page.locator(content).first).to_be_visible()
            expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
            expect(page.get_by_role("link", name="Summarize")).to_be_visible()


def test_position_from_the_corpora_to_the_probes(page, url, news):
    rows = read_results("position-bias").tables["positions"].rows
    bbc = next(row for row in rows if (row["corpus"], row["model"]) == ("BBC", "oracle"))
    open_app(page, f"{url}/position")
    expect(page.locator(".sl-panel", has_text="BBC * lead cut out")).to_contain_text(
        f"First fifth {sum(bbc['shares'][:6]):.0%} · PosBias {bbc['pos_bias']:.2f}"
    )
    page.get_by_role("radio", name="Model").click()
    expect(page.locator(".sl-panel b")).to_have_text([name for name in summarizers.available() if name != "oracle"])
    choose(page, "Corpus", "Wikipedia")
    expect(page.locator(".sl-panel b")).to_have_text(["lead", "lexrank"])
    page.get_by_role("radio", name="First pick").click()
    expect(page.locator(".sl-panel").first).to_contain_text("First fifth 100%")
    page.get_by_role("tab", name="Gain against bias").click()
    expect(page.get_by_test_id("stVegaLiteChart").filter(has_text="over Lead")).to_contain_text("Meetings *")
    page.get_by_role("tab", name="Where the best sentences lie").click()
    expect(page.locator(".sl-panel b")).to_have_text(["lead", "lexrank"])
    expect(page.get_by_role("radio", name="First pick")).to_be_checked()

    page.get_by_role("tab", name="Probe your article").click()
    expect(page.get_by_text("shows the fictional News sample")).to_be_visible()
    order = page.get_by_test_id("stVegaLiteChart").filter(has_text="kept").first
    expect(order).to_contain_text("lead · kept 0 of 3")
    expect(page.locator(".sl-card").first.locator("li")).to_have_text(lines("wordcover", news, sentences=3))
    page.get_by_text("Shuffled", exact=True).click()
    expect(page.get_by_role("button", name="Shuffle again")).to_be_visible()
    expect(order).to_contain_text("deepchannel · kept 3 of 3")

    page.get_by_role("slider", name="β").press("Home")
    mixed = page.locator(".sl-card").filter(has_text="β = 0").first
    expect(mixed.locator("li")).to_have_text(lines("transformer-seqlab", news, sentences=3, beta=0))

    page.get_by_role("textbox", name="Article").fill(f"{MARKUP} The doors open at six.")
    page.get_by_role("button", name="Probe", exact=True).click()
    expect(order).to_contain_text("lead · kept 0 of 1")
    expect(mixed).to_contain_text("of the 1 ")
    expect(tooltip(page, page.locator(".mark-rect.role-mark path").first)).to_contain_text(MARKUP)


def test_the_article_follows_to_the_probes(page, url):
    open_app(page, url)
    paste(page, "The river rose.")
    expect(page.locator(".sl-summary li")).to_have_text(["The river rose."])
    page.get_by_role("link", name="Position").click()
    page.get_by_role("tab", name="Probe your article").click()
    expect(page.get_by_text("there is no order to change")).to_be_visible()


def test_benchmarks_show_the_shipped_figures_and_the_papers_apart(page, url):
    rows = {(row["corpus"], row["sentences"], row["model"]): row for row in read_results("main").tables["scores"].rows}
    open_app(page, f"{url}/benchmarks")
    charts = page.get_by_test_id("stVegaLiteChart")
    expect(charts.first).to_contain_text(f"{rows['CNN/DailyMail', '3', 'lstm-pointer']['rouge1']:.2f}")
    choose(page, "Corpus", "BBC")
    page.get_by_text("ROUGE-2", exact=True).click()
    bbc = rows["BBC", "1", "wordcover"]
    expect(charts.last).to_contain_text(f"{bbc['rouge2_gain']:+.2f}")
    expect(charts.last).to_contain_text(f"[{bbc['rouge2_gain_low']:+.2f}, {bbc['rouge2_gain_high']:+.2f}]")
    cell = page.locator(".sl-grid td[title^='wordcover on BBC']")
    expect(cell).to_contain_text(f"{bbc['rouge2']:.1f}")
    expect(cell).to_contain_text(f"[{bbc['rouge2_gain_low']:+z.1f}, {bbc['rouge2_gain_high']:+z.1f}]")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").first.click()
    assert pd.read_csv(download.value.path()).set_index("model").rouge2_gain_low["wordcover"] == bbc["rouge2_gain_low"]

    page.get_by_role("tab", name="Beside the papers").click()
    pointer = page.locator(".sl-beside tr").filter(has=page.get_by_text("lstm-pointer", exact=True)).first
    ours = rows["CNN/DailyMail", "2 or 3", "lstm-pointer"]
    expect(pointer.locator(".sl-ours").first).to_have_text(
        f"{ours['rouge1']:.2f}[{ours['rouge1_low']:.2f}, {ours['rouge1_high']:.2f}]"
    )
    expect(pointer.locator(".sl-theirs")).to_have_text(["41.56", "18.77", "37.83", "287,227"])


def test_a_claim_leads_to_its_table_and_figure_1b_has_each_domain(page, url):
    tables = read_results("disentangle").tables
    claim, content_only = tables["claims"].rows[0], tables["scores"].rows[1]
    open_app(page, f"{url}/benchmarks")
    page.get_by_role("tab", name="The papers' claims").click()
    row = page.locator(".sl-claims tr").filter(has_text=claim["text"])
    expect(row.locator("td").first).to_have_text(claim["verdict"])
    expect(row.locator(".sl-ours").first).to_contain_text(f"{claim['difference']:+.2f}")
    expect(row.locator(".sl-theirs")).to_have_text("+3.41")
    choose(page, "Experiment", "Content against position: Zhong et al. (2019), Table 4")
    row = page.locator(".sl-beside tr").filter(has_text="α=1, β=0")
    expect(row.locator(".sl-ours").first).to_contain_text(f"{content_only['rouge1']:.2f}")
    expect(row.locator(".sl-theirs")).to_have_text(["37.90", "15.69", "34.31"])
    choose(page, "Experiment", f"{read_results('out-of-domain').title}: {originals()['out-of-domain'].source}")
    expect(page.get_by_text("The paper has no such figure")).to_be_visible()
    expect(page.locator(".sl-beside").last).not_to_contain_text("Published")

    page.get_by_role("link", name="Position").click()
    page.get_by_role("tab", name="Pointer against SeqLab").click()
    expect(page.get_by_text("Verdict on the paper's claim")).to_be_visible()
    edges = read_results("domains").tables["edges"].rows
    expect(page.locator(".mark-symbol.role-mark path")).to_have_count(len(edges))


def test_a_corpus_from_upload_to_compare_and_back(page, url):
    found = [(f"{MARKUP} {one.article}", one.reference) for one in samples().values()]
    table = pd.DataFrame([*found, ("", "Nothing.")], columns=["Body", "Summary"]).assign(
        Domain=[MARKUP, "b"] * 2 + ["b"]
    )
    name = "$4 or $6 *members* <b>not :red[guests] ![x](y).csv"
    open_app(page, f"{url}/corpus")
    expect(page.get_by_text("made of the four fictional samples")).to_be_visible()
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    )
    expect(page.get_by_role("alert").filter(has_text="Name the article column")).to_contain_text(name)
    choose(page, "Article column", "Body")
    expect(page.get_by_text(f"{name} · 4 articles")).to_be_visible()
    page.get_by_text("1 row left out").click()
    expect(page.get_by_test_id("stText")).to_contain_text('"Body" is empty')

    picks = {model: [lines(model, text, sentences=3) for text, _ in found] for model in ("wordcover", "lstm-pointer")}
    scores = pd.DataFrame(
        {model: [rouge("\n".join(a), [b[1]])[0] for a, b in zip(picks[model], found, strict=True)] for model in picks}
    )
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text(f"{scores.wordcover.mean():.2f}")
    expect(page.locator(".sl-grid thead")).to_contain_text(MARKUP)
    cell = page.locator(".sl-grid tr").filter(has_text="wordcover").locator("td").nth(1)
    expect(cell).to_contain_text(f"{scores.wordcover[::2].mean():.1f}")
    assert MARKUP in cell.get_attribute("title")

    page.get_by_role("tab", name="Position").click()
    expect(page.locator(".sl-panel b").filter(has_text="Tickets")).to_have_text(MARKUP)
    choose(page, "Model", "lead")
    expect(page.locator(".sl-key")).to_contain_text("lead")
    panel = page.get_by_test_id("stVerticalBlock").filter(has=page.locator(".sl-panel", has_text="Tickets")).last
    expect(tooltip(page, panel.get_by_test_id("stVegaLiteChart"))).to_contain_text(MARKUP)

    page.get_by_role("tab", name="Where models differ").click()
    widest = (scores["wordcover"] - scores["lstm-pointer"]).abs().idxmax()
    expect(page.locator(".sl-card").first.locator("li")).to_have_text(picks["wordcover"][widest])
    with page.expect_download() as download:
        page.locator(".st-key-csv-differences").get_by_role("button").click()
    assert pd.read_csv(download.value.path()).wordcover[0] == pytest.approx(scores.wordcover[widest])
    page.get_by_role("button", name="Open in Compare").click()
    expect(page.get_by_role("textbox", name="Article")).to_have_value(found[widest][0])
    expect(page.locator(".sl-card .sl-name")).to_have_text([*picks, "oracle"])
    expect(page.locator(".sl-card").first.locator("li")).to_have_text(picks["wordcover"][widest])

    page.get_by_role("link", name="Corpus").click()
    expect(page.get_by_text(f"{name} · 4 articles")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_text("made of the four fictional samples")).to_be_visible()


def test_compare_gets_the_reference_that_scored_and_back_finds_the_same_row(page, url):
    found = [
        {"id": genre, "article": one.article, "references": ["Nothing of the kind was said.", one.reference]}
        for genre, one in samples().items()
    ]
    open_app(page, f"{url}/corpus")
    upload(page, "two.jsonl", "\n".join(map(json.dumps, found)).encode())
    expect(page.get_by_text("two.jsonl · 4 articles")).to_be_visible()
    page.get_by_role("tab", name="Where models differ").click()
    choose(page, "This model", "lead")
    names, note = page.locator(".sl-card .sl-name"), page.locator(".sl-card .sl-note").first
    expect(names).to_have_text(["lead", "lstm-pointer", "Reference 2 of 2"])
    choose(page, "Against", "deepchannel")
    expect(names).to_have_text(["lead", "deepchannel", "Reference 2 of 2"])
    widest = note.text_content()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(1)  # the table of the pair before has gone
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 3.5 * 35})
    expect(note).not_to_have_text(widest)
    chosen = note.text_content()
    sample = next(one for genre, one in samples().items() if f"article {genre}," in chosen)
    score, *_ = rouge("\n".join(lines("lead", sample.article)), [sample.reference])
    assert chosen.startswith(f"ROUGE-1 {score:.1f} ")

    page.get_by_role("button", name="Open in Compare").click()
    expect(page.get_by_role("textbox", name="Reference summary")).to_have_value(sample.reference)
    page.go_back()
    expect(names).to_have_text(["lead", "deepchannel", "Reference 2 of 2"])
    expect(note).to_have_text(chosen)


def test_a_corpus_ranks_nothing_by_a_column_that_holds_no_summaries(page, url):
    text = "The river rose, and fast. Boats broke loose from the quay. Nobody was hurt."
    rows = [{"article": text, "summary": "河水在夜间上涨。", "gist": "The river rose."}] * 2
    open_app(page, f"{url}/corpus")
    upload(page, "river.jsonl", "\n".join(map(json.dumps, rows)).encode())
    expect(page.get_by_text("so the models can't be compared")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(0)
    page.get_by_text("Name the columns", exact=True).click()
    choose(page, "Summary column", "gist")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()
    with page.expect_download() as download:
        page.locator(".st-key-csv-ranking").get_by_role("button").click()
    assert pd.read_csv(download.value.path()).set_index("model").words["lead"] == len(text.split())
    choose(page, "Article column", "gist")
    expect(page.get_by_text("the summary is the article itself")).to_be_visible()


def test_a_reload_says_that_the_corpus_is_gone_unless_it_was_closed(page, url):
    table = pd.DataFrame({"article": one.article, "summary": one.reference} for one in samples().values())
    gone = page.get_by_text("Your corpus, excel.txt, is gone.")

    def wait_until_noted(name):
        """The browser notes the file a moment after the page shows it, and only a test can reload before that."""
        page.wait_for_function("(name) => sessionStorage.getItem('sumlens-corpus') === name", arg=name)

    def open_corpus():
        upload(page, "excel.txt", table.to_csv(index=False, sep="\t").encode())
        expect(page.get_by_text("excel.txt · 4 articles")).to_be_visible()
        wait_until_noted("excel.txt")
        expect(gone).to_be_hidden()

    open_app(page, f"{url}/corpus")
    open_corpus()
    page.get_by_role("link", name="Summarize").click()
    expect(page.get_by_role("textbox", name="Article")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Corpus").click()
    expect(gone).to_be_visible()

    open_corpus()
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_text("made of the four fictional samples")).to_be_visible()
    wait_until_noted("")
    page.reload()
    expect(page.locator(".sl-grid")).to_be_visible()
    expect(gone).to_be_hidden()

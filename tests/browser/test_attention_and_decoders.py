import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from steps import MARKUP, choose, lines, open_app, paste

import summarizers
from sumlens.samples import samples
from summarizers.evaluation.metrics.repetition import repetition
from summarizers.evaluation.records import pick_lengths
from summarizers.evaluation.results import read_results

CHANNELS = [name for name in summarizers.available() if name.startswith("deepchannel")]
GIST, DETAIL = "A new barrier kept Saltmarrow dry in a record tide.", "A road is shut until Monday."


# Pairs of a chart's texts that overprint, and texts that pass its edge.
COLLISIONS = """(chart) => {
  const edge = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll("svg text")].filter((text) => text.textContent)
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
  return texts.flatMap(([text, box], i) => [
    ...(box.right > edge.right + 1 || box.left < edge.left - 1 ? [text] : []),
    ...texts.slice(0, i).filter(([, other]) => overlap(box, other)).map(([other]) => `${other} / ${text}`),
  ]);
}"""


def assert_legible(page, charts):
    """A chart is drawn again a moment after the page's width changes."""
    for _ in range(100):
        if not (found := [text for chart in charts.all() for text in chart.evaluate(COLLISIONS)]):
            break
        page.wait_for_timeout(200)
    assert not found


def downloaded(page, name):
    with page.expect_download() as download:
        page.locator(f".st-key-csv-{name}").get_by_role("button").click()
    return pd.read_csv(download.value.path())


def hover(page, target):
    """A chart lays a transparent surface over its labels, so Playwright would refuse to hover over one."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)


def test_attention_from_the_sample_to_typed_summaries(page, url, news):
    model = summarizers.load("deepchannel")
    summary = model.summarize(news)
    open_app(page, f"{url}/attention")
    expect(page.get_by_text("shows the fictional News sample")).to_be_visible()
    expect(page.locator(".sl-columns li")).to_have_text(summary.text.split("\n"))
    own = model.salience(news, summary.text)
    cells = page.locator(".hm").first.locator(".heatmap-label")
    expect(cells).to_have_text([f"{weight:.0%}" for weight in own.attention.flat])
    both = [summarizers.load(name).salience(news, summary.text) for name in CHANNELS]
    expect(page.locator(".annotation-text")).to_contain_text([f"penalty {one.penalty:.2f}" for one in both])

    page.get_by_text("Type your own").click()
    page.get_by_role("textbox", name="Your summary").fill(f"{GIST} {DETAIL}")
    page.get_by_role("button", name="Weigh it").click()
    typed = model.salience(news, f"{GIST} {DETAIL}")
    expect(cells).to_have_text([f"{weight:.0%}" for weight in typed.attention.flat])
    table = downloaded(page, "attention").query("Model == 'deepchannel'")
    assert table["P(d | S)"].tolist() == pytest.approx(typed.chances, abs=1e-5)
    assert table["Covered"].tolist() == pytest.approx(typed.covered, abs=1e-5)

    page.get_by_text("Step 2", exact=True).click()
    first, second = summary.steps[:2]
    expect(page.get_by_text(f"It adds sentence {second.index + 1},")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text(f"{second.score - first.score:+.3f}")

    page.get_by_role("textbox", name="Summary A").fill(DETAIL)
    page.get_by_role("textbox", name="Summary B").fill(GIST)
    page.get_by_role("button", name="Rank them").click()
    scores = [f"Salience {model.salience(news, text).score:.3f}" for text in (DETAIL, GIST)]
    expect(page.locator(".sl-salience b")).to_have_text(scores)
    expect(page.get_by_text("Summary B is more salient.")).to_be_visible()


def test_decoders_on_an_article_pasted_elsewhere(page, url):
    text = samples()["Earnings"].article
    open_app(page, f"{url}/summarize")
    paste(page, text)
    expect(page.locator(".sl-summary")).to_be_visible()
    page.get_by_role("link", name="Decoders").click()
    choose(page, "Pointer", "transformer-pointer")
    expect(page.locator(".sl-card .sl-name").first).to_have_text("transformer-pointer")
    page.get_by_text("Step 2", exact=True).click()
    model = summarizers.load("transformer-pointer")
    step = model.summarize(text).steps[1]
    expect(page.get_by_text(f"picks sentence {step.index + 1}, with a chance of {step.score:.0%}")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text(f"{step.score:.0%} · pick 2")
    expect(page.locator(".sl-card").last.locator("li")).to_have_text(lines("lstm-seqlab", text, sentences=2))
    glimpse = downloaded(page, "decoder-steps").query("Step == 2")["Pointer's glimpse"]
    assert glimpse.tolist() == pytest.approx(list(step.glimpse.values()), abs=1e-5)

    six, mine = model.summarize(text, sentences=6), "Model == 'transformer-pointer'"
    lengths, repeats = (downloaded(page, name).query(mine) for name in ("sentence-length", "repetition"))
    assert lengths[lengths.Over == "This article"].Words.tolist() == pick_lengths(six)
    (row,) = (row for row in read_results("repetition").tables["repetition"].rows if row["model"] == model.name)
    assert repeats.Value.tolist() == pytest.approx([row["rep1"], row["rep2"], row["rep3"], *repetition(six.text)])


def test_the_replays_say_what_did_not_fit_and_where_the_pointer_stops(page, url, news):
    open_app(page, f"{url}/decoders")
    choose(page, "Pointer", "lstm-pointer-rl")
    own, replay = summarizers.load("lstm-pointer-rl").summarize(news), page.get_by_test_id("stVegaLiteChart").first
    page.get_by_text(f"Step {len(own.steps) + 1}", exact=True).click()
    expect(page.get_by_text("The pointer stops")).to_be_visible()
    expect(replay).to_contain_text(f"{own.stop_chances[-1]:.0%}")

    free = summarizers.load("lstm-seqlab").summarize(news)
    best = free.document.sentences[free.steps[0].index]
    page.get_by_text("Paste or upload an article").click()
    page.get_by_role("radio", name="Words").click()
    page.get_by_role("spinbutton").fill(str(best.length - 1))
    page.keyboard.press("Enter")
    expect(replay).to_contain_text("too long")
    page.get_by_text("Step 1", exact=True).click()
    expect(page.get_by_text(f"has {best.length} words and doesn't fit")).to_be_visible()
    first = summarizers.load("lstm-seqlab").summarize(news, words=best.length - 1).steps[0].index
    expect(page.locator(".sl-card").last.locator("li")).to_have_text([free.document.sentences[first].line])

    paste(page, "It rained hard. The council approved a new bridge over the river on Monday.")
    page.get_by_role("link", name="Attention").click()
    expect(page.get_by_text("Of this text's 2 sentences, only sentence 2 can be weighed")).to_be_visible()


def test_markup_stays_text_in_labels_and_tooltips(page, url):
    short = MARKUP.removesuffix(" <img src=x>.") + "."  # a label has room for all of this
    open_app(page, f"{url}/attention")
    page.get_by_text("Paste or upload an article").click()
    paste(page, f"{short}\n\n{MARKUP}\n\nThe gates open at noon &amp; close at %{{x}}.")
    expect(page.locator(".sl-columns li")).to_contain_text([short, MARKUP, "noon &amp; close"])
    expect(page.locator(".bartext").first).to_have_text(f"1 {short}")
    hover(page, page.locator(".heatmap-label").nth(5))
    expect(page.locator(".hovertext")).to_contain_text(f"Sentence 2: {MARKUP}")
    expect(page.locator(".hovertext")).to_contain_text("S3: The gates open at noon &amp; close at %{x}.")

    page.get_by_role("link", name="Decoders").click()
    chart = page.get_by_test_id("stVegaLiteChart").filter(has_text="Pointer's glimpse")
    expect(chart).to_contain_text(short)
    hover(page, chart.get_by_text("Tickets cost").nth(1))
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)
    assert page.locator("img[src=x], img[src=y]").count() == 0


def test_on_small_screens_nothing_overprints_and_a_tap_shows_a_tooltip(page, url, news):
    page.set_viewport_size({"width": 390, "height": 844})
    open_app(page, f"{url}/attention")
    heatmaps = page.get_by_test_id("stPlotlyChart")
    expect(heatmaps.locator(".annotation-text", has_text="penalty")).to_have_count(2)
    for width, figures in ((390, 2), (1366, 1), (768, 2), (1024, 2)):
        page.set_viewport_size({"width": width, "height": 844})
        expect(heatmaps).to_have_count(figures)
        expect(heatmaps.last.locator(".heatmap-label").first).to_be_visible()
        assert_legible(page, heatmaps)

    page.get_by_text("Type your own").click()
    eight = lines("lead", news, sentences=8)
    page.get_by_role("textbox", name="Your summary").fill("\n\n".join(eight))
    page.get_by_role("button", name="Weigh it").click()
    expect(page.locator(".sl-columns li")).to_have_text(eight)
    assert page.locator(".sl-columns").evaluate("(key) => key.scrollHeight <= key.clientHeight + 8")
    expect(heatmaps.last).to_contain_text("S8")

    page.set_viewport_size({"width": 390, "height": 844})
    open_app(page, f"{url}/decoders")
    replay = page.get_by_test_id("stVegaLiteChart").filter(has_text="Pointer's glimpse")
    label = replay.get_by_text(eight[0][:35]).first  # only a line of its own has room for as much
    expect(label).to_be_visible()
    assert_legible(page, replay)
    label.evaluate("(text) => text.scrollIntoView({block: 'center'})")
    label.tap(force=True)  # the row's transparent surface lies over it
    tooltip = page.locator("#vg-tooltip-element.visible")
    expect(tooltip).to_contain_text(eight[0])
    expect(tooltip).to_contain_text(re.compile(r"Pointer's chance\s*\d+%"))

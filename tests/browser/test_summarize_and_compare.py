import re
import shutil
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect
from steps import MARKUP, lines, open_app, paste, serving, upload

import summarizers
from sumlens.samples import samples
from sumlens.views import article
from sumlens.views.summaries import linked_list
from summarizers.registry import SHIPPED

NETWORKS = ["wordcover", "lstm-seqlab", "lstm-pointer", "transformer-seqlab", "transformer-pointer", "deepchannel"]
# What Streamlit rewrites even when it is escaped. It has no slash, so that it can name a file.
REWRITTEN = "$4 $6 *a* <b>b :red[c] ![x](y) -> -- <= :smile: :streamlit: :material_home: www.x.org a@x.org &lt; `d`"


def test_paste_read_copy_and_download(page, url, news):
    open_app(page, url)
    paste(page, news)
    expected = lines("wordcover", news)
    expect(page.locator(".sl-summary li")).to_have_text(expected)
    expect(page.locator(".sl-pick")).to_have_text(expected)
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == expected
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    assert download.value.path().read_text(encoding="utf-8").splitlines() == expected

    page.get_by_text("Words", exact=True).click()
    expect(page.locator(".sl-summary li")).to_have_text(lines("wordcover", news, words=60))


def test_words_are_shaded_and_listed(page, url, news):
    open_app(page, f"{url}/summarize")
    page.get_by_text("News", exact=True).click()
    summary = summarizers.load("wordcover").summarize(news)
    expect(page.locator(".sl-missed .sl-chip").first).to_contain_text(f"{summary.key_words()[1][0].chance:.0%}")
    page.get_by_text("Word", exact=True).click()
    expect(page.locator(".sl-shaded")).to_have_count(len(summary.words))


def test_boilerplate_is_greyed_until_the_switch_is_off(page, url, web_page):
    open_app(page, url)
    paste(page, web_page)
    expect(page.locator(".sl-skipped[data-reason=byline]")).to_have_text("By Odile Farrowby")
    page.get_by_text("Skip boilerplate").click()
    expect(page.locator(".sl-skipped")).to_have_count(1)  # the repeated call to subscribe


def test_the_main_point_is_named_and_a_files_structure_is_shown(page):
    cited = "".join(f"Author {number}. 2020. On ferries. Journal of Boats.\n\n" for number in range(6))
    text = f"# The ferry\n\nIt stops in May.[1] A bus will take its place.\n\n## References\n\n{cited}"
    summary = summarizers.load("lead").summarize(text, sentences=2)
    summary = replace(summary, main_point=summary.indices[1])
    page.set_content(linked_list(summary) + article.as_html(summary))
    page.add_style_tag(path=Path(article.__file__).with_name("style.css"))
    expect(page.locator(".sl-summary li")).to_have_text(["It stops in May.", "A bus will take its place."])
    labels = "(picks) => picks.map((pick) => getComputedStyle(pick, '::after').content)"
    assert page.locator(".sl-summary li > span, .sl-pick").evaluate_all(labels) == ["none", '"Main point"'] * 2
    expect(page.locator(".sl-heading").first).to_have_text("The ferry")
    expect(page.locator("summary")).to_contain_text("Skipped: reference list")
    expect(page.get_by_text("Author 5")).to_be_hidden()


def test_the_article_follows_to_compare_and_back(page, url, news):
    open_app(page, url)
    paste(page, news)
    expect(page.locator(".sl-summary")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".sl-card .sl-name")).to_have_text(NETWORKS)
    for card, name in zip(page.locator(".sl-card").all(), NETWORKS, strict=True):
        expect(card.locator("li")).to_have_text(lines(name, news))
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("Picked by")

    reference = samples()["News"].reference
    page.get_by_role("textbox", name="Reference").fill(reference)
    page.get_by_role("button", name="Summarize").click()
    expect(page.locator(".sl-card").nth(len(NETWORKS)).locator("li")).to_have_text(
        lines("oracle", news, reference=reference)
    )
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("ROUGE-1")
    page.get_by_role("link", name="Summarize").click()
    expect(page.locator(".sl-pick")).to_have_text(lines("wordcover", news))


def test_markup_stays_text_and_bad_input_gets_a_message(page, url):
    open_app(page, url)
    paste(page, MARKUP)
    expect(page.locator(".sl-summary li")).to_have_text([MARKUP])
    expect(page.locator(".sl-article")).to_have_text(MARKUP)
    paste(page, "?!")
    expect(page.get_by_text("The text has no words.")).to_be_visible()


def test_markup_stays_text_in_cards_and_tooltips(page, url):
    open_app(page, f"{url}/compare")
    paste(page, MARKUP)
    expect(page.locator(".sl-card li")).to_have_text([MARKUP] * len(NETWORKS))
    page.locator(".mark-rect path").first.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)


def test_a_printed_page_is_uploaded_and_a_damaged_file_loses_nothing(page, url, news):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in news.splitlines())
    hyphenated = re.sub(r"\b([a-z]{4})(?=[a-z]{4})", "\\1&shy;", body)
    page.set_content(f'<title>A running head</title><div style="columns: 2; text-align: justify">{hyphenated}</div>')
    margin = dict.fromkeys(["top", "bottom", "left", "right"], "2cm")
    printed = page.pdf(width="18cm", height="11cm", margin=margin, display_header_footer=True)
    open_app(page, url)
    upload(page, "ferry.pdf", printed)
    expect(page.locator(".sl-article")).to_have_text(re.compile(r"\s*".join(map(re.escape, news.split()))))
    expect(page.locator(".sl-summary li")).to_have_text(lines("wordcover", news))

    upload(page, f"{REWRITTEN}.pdf", printed[:500])
    expect(page.get_by_test_id("stAlertContentError")).to_have_text(f"{REWRITTEN}.pdf is damaged, or is not a PDF.")
    expect(page.get_by_test_id("stAlertContentError").locator("a, img, code, em")).to_have_count(0)
    expect(page.locator(".sl-summary")).to_have_count(0)
    page.get_by_role("button", name="Summarize").click()
    expect(page.locator(".sl-summary li")).to_have_text(lines("wordcover", news))
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_link_to_compare_on_a_cold_server_with_the_users_checkpoints(page, tmp_path):
    shutil.copytree(SHIPPED / "lstm-seqlab", tmp_path / "runs" / REWRITTEN)
    mine = f"{REWRITTEN} (yours)"
    with serving(tmp_path, "--checkpoints", "runs") as url:
        open_app(page, f"{url}/compare")
        expect(page.get_by_role("heading", name="Compare")).to_be_visible()
        expect(page.get_by_role("link", name="Summarize")).to_be_visible()
        expect(page.get_by_test_id("stSidebar")).to_have_count(0)
        expect(page.get_by_text("shows the fictional News sample")).to_be_visible()
        expect(page.locator(".sl-card")).to_have_count(len(NETWORKS) + 1)
        page.get_by_role("combobox", name="Models").fill("yours")
        page.get_by_role("option", name=mine).click()
        expect(page.locator(".sl-card .sl-name").nth(len(NETWORKS))).to_have_text(mine)
        expect(page.get_by_test_id("stDataFrame")).to_contain_text(mine)
        expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text(mine[:20])

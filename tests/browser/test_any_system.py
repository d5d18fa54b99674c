"""Another system's summaries in Compare and Corpus, and the figures that can be taken away."""

import struct
from xml.etree import ElementTree

import pandas as pd
from playwright.sync_api import expect
from steps import MARKUP, choose, open_app, upload

from sumlens.samples import samples
from summarizers.evaluation.metrics import load_metric

ARTICLE = (
    "The council approved a new bridge over the river on Monday. Mayor Ana Ruiz said that work will start in May. "
    f"The bridge will cost 12 million dollars. {MARKUP}"
)
SUMMARY = "Councillors agreed that the bridge will cost 12 million dollars. The council rejected the new bridge."


def saved(page, row, label):
    with page.expect_download() as download:
        page.locator(f".st-key-downloads-{row}").get_by_role("button", name=label).click()
    return download.value.path().read_bytes()


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_a_pasted_summary_is_traced_flagged_and_sent_to_attention(page, url, from_hub):
    from_hub(load_metric, "support")
    open_app(page, f"{url}/compare")
    page.get_by_role("textbox", name="Article").fill(ARTICLE)
    page.get_by_role("textbox", name="Another summary").fill(SUMMARY)
    page.get_by_role("button", name="Summarize").click()
    trace = page.locator(".sl-trace")
    expect(trace.locator(".sl-new").last).to_have_text("rejected")
    expect(trace.locator("li", has_text="rejected").locator(".sl-unsupported")).to_be_visible()
    trace.get_by_role("link", name="the bridge will cost 12 million dollars").click()
    expect(trace.locator("li:target")).to_have_text("The bridge will cost 12 million dollars.")
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("pasted")
    assert "pasted" in words_in(saved(page, "agreement", "Chart as SVG"))
    assert "\npasted & " in saved(page, "scores", "LaTeX").decode()

    page.reload()
    expect(page.get_by_role("textbox", name="Another summary")).to_have_value(SUMMARY)
    page.get_by_role("button", name="Weigh pasted in Attention").click()
    expect(page.get_by_role("textbox", name="Your summary")).to_have_value(SUMMARY)
    expect(page.locator(".sl-columns li").last).to_have_text("The council rejected the new bridge.")
    expect(page.locator(".js-plotly-plot").first).to_contain_text("deepchannel-nopenalty")
    heatmap = saved(page, "attention", "Chart as SVG")
    assert "Tickets cost $4 or $6" in words_in(heatmap) and heatmap.count(b"data:image/png") == 2
    picture = saved(page, "attention", "Chart as PNG")
    assert picture.startswith(b"\x89PNG") and struct.unpack(">I", picture[16:20])[0] > 3000


def test_a_file_of_saved_summaries_joins_the_corpus_and_goes_on_to_compare(page, url):
    table = pd.DataFrame({"article": one.article, "summary": one.reference} for one in samples().values())
    lines = [" ".join(reference.split()) for reference in table.summary]
    open_app(page, f"{url}/corpus")
    upload(page, "news.csv", table.to_csv(index=False).encode())
    page.get_by_text("Add another system's summaries").click()
    file = {"name": "my_llm.txt", "mimeType": "", "buffer": "\n".join([*lines[:3], "Zebras graze."]).encode()}
    page.locator("input[type=file]").last.set_input_files(file)
    expect(page.get_by_text("my_llm (file) scores highest, with 75.00")).to_be_visible()
    assert r"| my\_llm (file) | 75.00 [" in saved(page, "ranking", "Markdown").decode()
    assert words_in(saved(page, "ranking", "Chart as SVG")).count("my_llm (file)") == 2

    page.get_by_role("tab", name="Where models differ").click()
    choose(page, "First", "Lowest score")
    expect(page.locator(".sl-card .sl-new")).to_have_text(["Zebras graze"])
    page.get_by_role("button", name="Open in Compare").click()
    expect(page.get_by_role("textbox", name="Another summary")).to_have_value("Zebras graze.")

"""The Summarize page with a question, an outline and several files."""

from playwright.sync_api import expect
from steps import MARKUP, lines, open_app, paste

import summarizers
from summarizers.text.document import Document

FERRY = "The ferry will stop running in May. The council cannot pay for a new engine. A bus will take its place."
ORCHARD = "Frost has ruined the apple harvest. Growers expect to lose half of their crop. Prices will rise by autumn."


def test_several_files_name_their_picks_and_a_question_marks_its_words(page, url):
    named = {"<b>ferry.txt": FERRY, "orchard.txt": ORCHARD, "minutes.rtf": MARKUP}
    open_app(page, url)
    expect(page.get_by_text("the result appears here")).to_be_visible()
    expect(page.get_by_role("textbox")).to_have_count(1)  # for someone who only pastes
    files = [{"name": name, "mimeType": "", "buffer": text.encode()} for name, text in named.items()]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.get_by_text("Left out: minutes.rtf")).to_be_visible()
    expect(page.locator(".sl-source")).to_have_text(list(named)[:2])
    page.get_by_role("radio", name="%").click()
    page.get_by_role("spinbutton").fill("50")
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    documents = [Document.from_text(named[name], name) for name in list(named)[:2]]
    expected = summarizers.load().summarize(documents, ratio=0.5).as_text()
    assert page.evaluate("navigator.clipboard.readText()") == expected
    expect(page.locator(".sl-main cite").first).to_have_text("<b>ferry.txt")

    question = page.get_by_role("textbox", name="Question")
    question.fill("What will prices do?")
    question.press("Enter")
    expect(page.locator(".sl-pick mark")).to_have_text(["Prices"])
    question.fill("And the penguins?")
    page.reload()
    expect(page.get_by_text("Nothing in the text matches")).to_be_visible()
    expect(page.locator(".sl-source")).to_have_count(2)


def test_a_pick_of_an_outline_jumps_to_its_place_in_a_long_article(page, url):
    names = ["Boats", "Piers", "Fares"]
    text = "\n\n".join(
        f"## {name}\n\n" + "\n\n".join(f"Item {name}{row} cost {row}{ord(name[0])} pounds." for row in range(150))
        for name in names
    )
    open_app(page, url)
    paste(page, text)
    page.get_by_text("Outline by section").click()
    expect(page.locator(".sl-main").get_by_role("heading")).to_have_text(names)
    expect(page.locator(".sl-main li")).to_have_text(lines("wordcover", text, by_section=True))
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    last = page.locator(".sl-pick").last
    assert not last.evaluate("(pick) => pick.checkVisibility({ contentVisibilityAuto: true })")
    page.locator(".sl-main li").last.click()
    expect(last).to_be_in_viewport()
    page.get_by_role("link", name="Back to the summary").click()
    expect(page.locator(".sl-main li").first).to_be_in_viewport()
    assert "#" not in page.url

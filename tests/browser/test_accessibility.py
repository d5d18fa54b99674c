"""Small screens, touch, contrast and the keyboard."""

import pytest
from playwright.sync_api import expect
from steps import lines, open_app, paste

import summarizers

# The contrast of each element's text, by WCAG's formula, once its opacity has blended it with the page.
CONTRASTS = """(elements) => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  const luminance = (rgb) => [0.2126, 0.7152, 0.0722].reduce((sum, k, i) => sum + k * linear(rgb[i] / 255), 0.05);
  const page = channels(getComputedStyle(document.querySelector(".stApp")).backgroundColor);
  return elements.map((element) => {
    const ink = channels(getComputedStyle(element).color);
    let alpha = ink[3] ?? 1;
    for (let each = element; each; each = each.parentElement) alpha *= getComputedStyle(each).opacity;
    const ratio = luminance(page.map((c, i) => alpha * ink[i] + (1 - alpha) * c)) / luminance(page);
    return Math.max(ratio, 1 / ratio);
  });
}"""
CUT = """(main) => [...main.querySelectorAll("label, label *, button, button *, p, [role=radiogroup]")]
  .filter((each) => each.textContent && each.clientWidth > 1)
  .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth)
  .map((each) => each.textContent)"""


def until_drawn(page, selector):
    expect(page.locator(selector).first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_captions_have_contrast_and_no_label_is_cut(page, url, scheme):
    page.emulate_media(color_scheme=scheme)
    open_app(page, url)
    page.get_by_role("button", name="News").click()
    page.get_by_role("radio", name="Words").click()
    for name, last in (("Summarize", ".sl-skipped"), ("Compare", ".stDataFrame")):
        page.get_by_role("link", name=name).click()
        until_drawn(page, last)
        for width in (390, 768, 1024):
            page.set_viewport_size({"width": width, "height": 900})
            page.wait_for_timeout(200)
            assert page.get_by_test_id("stMain").evaluate(CUT) == []
        faint = page.locator("[data-testid=stCaptionContainer] p, .sl-note, .sl-skipped")
        assert min(faint.evaluate_all(CONTRASTS)) >= 4.5


def test_on_a_phone_the_summary_follows_the_button_and_a_tap_shows_a_tooltip(page, url, news):
    page.set_viewport_size({"width": 390, "height": 844})
    open_app(page, url)
    paste(page, news)
    until_drawn(page, ".sl-article")
    expect(page.locator(".sl-summary")).to_be_in_viewport(ratio=1)
    button, summary = page.get_by_role("button", name="Summarize").bounding_box(), page.locator(".sl-summary")
    assert 0 < summary.bounding_box()["y"] - button["y"] < 150

    found = summarizers.load("wordcover").summarize(news)
    page.locator(".sl-pick").first.tap()
    first = found.indices[0]
    expect(page.locator(".sl-tip")).to_have_text(f"Sentence {first + 1}, score {found.scores[first]:.3f}")

    page.get_by_role("button", name="Help for Skip boilerplate").tap()
    expect(page.get_by_role("tooltip")).to_contain_text("never picked")
    expect(page.get_by_role("switch", name="Skip boilerplate")).to_be_checked()

    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Compare").tap()
    until_drawn(page, ".mark-rect path")
    page.touchscreen.tap(380, 150)  # the menu closes by itself only in a phone's own browser
    page.locator(".mark-rect path").nth(first).tap()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(found.document.sentences[first].line)
    expect(page.locator("#vg-tooltip-element")).to_be_in_viewport(ratio=1)

    page.get_by_role("button", name="Show data").click()
    columns = ["Model", "Sentence", "Text", "Score", "Picked", "Models that picked it", "Shade"]
    page.set_viewport_size({"width": 1440, "height": 1000})
    expect(page.locator(".st-key-agreement th[role=columnheader]")).to_contain_text(columns)


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("(element) => element.matches(':focus-visible')"):
            return
    pytest.fail(f"Tab never reaches {target}")


def test_the_main_job_by_keyboard_alone(page, url, news):
    open_app(page, url)
    tab_to(page, page.get_by_role("textbox", name="Article"))
    page.keyboard.insert_text(news)
    tab_to(page, page.get_by_role("radio", name="Auto"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    tab_to(page, page.get_by_role("spinbutton"))
    page.keyboard.type("2")
    tab_to(page, page.get_by_role("button", name="Summarize"))
    page.keyboard.press("Enter")
    expected = lines("wordcover", news, sentences=2)
    expect(page.locator(".sl-summary li")).to_have_text(expected)
    tab_to(page, page.get_by_role("button", name="Copy", exact=True))
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == expected
    tab_to(page, page.get_by_role("button", name="Download").first)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.path().read_text(encoding="utf-8").splitlines() == expected

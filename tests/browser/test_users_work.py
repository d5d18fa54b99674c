"""The app never loses the user's text, or mixes it up with another."""

from base64 import b64encode

from playwright.sync_api import expect
from steps import lines, open_app, paste, upload

from sumlens.samples import samples

FERRY = "The ferry will stop running in May. The council cannot pay for a new engine. A bus will take its place."
ORCHARD = "Frost has ruined the apple harvest. Growers expect to lose half of their crop. Prices will rise by autumn."
REFERENCE = "A bus replaces the ferry in May."


def box(page, name="Article"):
    return page.get_by_role("textbox", name=name)


def summary(page):
    return page.locator(".sl-summary").first.locator("li")


def press(page, target, how):
    """Without Playwright's own pauses, which would give the typed text time to be sent."""
    place = target.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    if how == "tap":
        page.touchscreen.tap(x, y)
    else:
        page.mouse.click(x, y, delay=how)


def visit(page, name, how=0):
    press(page, page.get_by_role("link", name=name), how)
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def test_what_was_just_typed_or_chosen_arrives_on_the_next_page(page, url, news):
    open_app(page, url)
    box(page).fill(FERRY)
    visit(page, "Compare", "tap")
    expect(summary(page)).to_have_text(lines("wordcover", FERRY))
    expect(box(page)).to_have_value(FERRY)

    box(page).fill(news)
    visit(page, "Summarize", 5)
    expect(page.locator(".sl-pick")).to_have_text(lines("wordcover", news))
    page.get_by_role("radio", name="Sentences").click()
    page.get_by_role("spinbutton").fill("5")
    visit(page, "Compare", 0)
    expect(page.locator(".sl-card").first.locator("li")).to_have_text(lines("wordcover", news, sentences=5))
    expect(page.get_by_role("spinbutton")).to_have_value("5")

    press(page, page.get_by_role("radio", name="Words"), 0)
    visit(page, "Summarize")
    expect(page.locator(".sl-pick")).to_have_text(lines("wordcover", news, words=60))

    box(page).fill(FERRY)
    page.go_back()
    expect(page.locator(".sl-card").first.locator("li")).to_have_text(lines("wordcover", FERRY, words=60))


def test_the_open_pages_link_asks_for_no_run_that_could_discard_a_choice(page, url):
    open_app(page, f"{url}/compare")
    page.evaluate("addEventListener('click', (event) => event.isTrusted || followed.push(event.target.pathname), true)")
    page.evaluate("followed = []")
    visit(page, "Compare")
    visit(page, "Summarize")
    visit(page, "Summarize")
    page.go_back()
    expect(page.get_by_role("heading", name="Compare", exact=True)).to_be_visible()
    visit(page, "Compare")
    visit(page, "Decoders")
    assert page.evaluate("followed") == ["/summarize", "/decoders"]


def test_copy_and_download_give_the_summary_of_what_was_just_typed(page, url):
    open_app(page, url)
    paste(page, FERRY)
    expect(summary(page)).to_have_text(lines("wordcover", FERRY))
    for how in ("tap", 0):
        box(page).fill(ORCHARD)
        press(page, page.get_by_role("button", name="Copy", exact=True), how)
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").splitlines() == lines("wordcover", ORCHARD)

        box(page).fill(FERRY)
        with page.expect_download() as download:
            press(page, page.get_by_role("button", name="Download").first, how)
        assert download.value.path().read_text().splitlines() == lines("wordcover", FERRY)


def test_a_second_copy_is_confirmed_for_as_long_as_the_first(page, url):
    open_app(page, url)
    paste(page, FERRY)
    expect(summary(page)).to_have_text(lines("wordcover", FERRY))
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    milliseconds = page.get_by_role("button", name="Copy", exact=True).evaluate("""async (button) => {
      await button.onclick();
      await new Promise((resolve) => setTimeout(resolve, 1000));
      const start = performance.now();
      await button.onclick();
      await new Promise((resolve) => new MutationObserver(resolve).observe(button, { childList: true }));
      return performance.now() - start;
    }""")
    assert milliseconds > 2400


def test_a_reference_stays_with_its_article_and_undo_brings_both_back(page, url, news):
    oracle = page.locator(".sl-card").filter(has_text="oracle").locator("li")
    open_app(page, f"{url}/compare")
    box(page).fill(FERRY)
    box(page, "Reference").fill(REFERENCE)
    paste(page, corrected := FERRY.replace("May", "June"))
    expect(oracle).to_have_text(lines("oracle", corrected, reference=REFERENCE))

    paste(page, ORCHARD)
    expect(summary(page)).to_have_text(lines("wordcover", ORCHARD))
    expect(box(page, "Reference")).to_have_value("")
    expect(oracle).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(box(page)).to_have_value(corrected)
    expect(box(page, "Reference")).to_have_value(REFERENCE)
    expect(oracle).to_have_text(lines("oracle", corrected, reference=REFERENCE))
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()

    box(page).fill(FERRY)
    press(page, page.get_by_role("button", name="News"), "tap")
    expect(box(page)).to_have_value(samples()["News"].article)
    page.get_by_role("button", name="Meeting").click()
    expect(box(page, "Reference")).to_have_value(samples()["Meeting"].reference)
    page.get_by_role("button", name="Undo").click()
    expect(oracle).to_have_text(lines("oracle", FERRY, reference=REFERENCE))
    expect(box(page)).to_have_value(FERRY)


def test_a_reload_keeps_the_work_and_another_tab_has_its_own(page, url):
    open_app(page, url)
    upload(page, "ferry.txt", FERRY.encode())
    visit(page, "Compare")
    page.get_by_role("radio", name="Sentences").click()
    page.get_by_role("spinbutton").fill("2")
    box(page, "Reference").fill(REFERENCE)  # and never sent
    page.reload()
    expect(box(page, "Reference")).to_have_value(REFERENCE)
    expect(box(page)).to_have_value(FERRY)
    expect(page.get_by_text("is from ferry.txt")).to_be_visible()
    expect(summary(page)).to_have_text(lines("wordcover", FERRY, sentences=2))

    other = page.context.new_page()
    open_app(other, url)
    expect(other.get_by_text("the result appears here")).to_be_visible()
    paste(other, ORCHARD)
    expect(summary(other)).to_have_text(lines("wordcover", ORCHARD))
    open_app(page, url)
    expect(box(page)).to_have_value(FERRY)


def test_a_files_name_warning_and_refusal_leave_with_it(page, url):
    scan = f'<img src="data:image/png;base64,{b64encode(page.screenshot()).decode()}" width="700" height="900">'
    page.set_content(f'<p style="break-after: page">{FERRY}</p>{scan}')
    partly_scanned = page.pdf()
    open_app(page, url)
    upload(page, "ferry.pdf", partly_scanned)
    alerts = page.locator(".st-key-inputs").get_by_test_id("stAlert")
    expect(summary(page)).to_have_text(lines("wordcover", FERRY))
    expect(alerts).to_have_count(1)

    upload(page, "orchard.rtf", ORCHARD.encode())
    expect(alerts.first).to_contain_text("orchard.rtf")
    expect(summary(page)).to_have_count(0)
    expect(box(page)).to_have_value(FERRY)

    paste(page, ORCHARD)
    expect(summary(page)).to_have_text(lines("wordcover", ORCHARD))
    expect(alerts).to_have_count(0)
    expect(page.get_by_text("is from ferry.pdf")).to_have_count(0)

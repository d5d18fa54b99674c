"""A download of BERT that stalls and then fails, from a stand-in for the hub."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from steps import open_app, serving

BERT = "lstm-pointer-bert"


class StalledHub(BaseHTTPRequestHandler):
    """It says that it has every file, but holds each back until it is released, and then fails."""

    def do_HEAD(self):
        self.send_response(200)
        for name, value in {"X-Repo-Commit": "0" * 40, "ETag": '"1"', "Content-Length": "1000"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_GET(self):
        self.server.released.wait()
        self.send_error(403)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StalledHub) as server:
        server.released = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
        yield server
        server.released.set()
        server.shutdown()


def choose_bert(page, label):
    page.get_by_role("combobox", name=label).first.fill(BERT)
    page.get_by_role("option", name=BERT, exact=True).click()
    page.keyboard.press("Escape")


def test_every_page_that_offers_bert_says_that_it_stalled_and_then_that_it_failed(page, hub, tmp_path):
    error = page.get_by_test_id("stAlertContentError").first
    with serving(tmp_path) as url:
        open_app(page, f"{url}/compare")
        for name, label in (
            ("Compare", "Models"), ("Decoders", "Pointer"), ("Position", "Models"), ("Corpus", "Models"),
            ("Summarize", "Model"),
        ):  # fmt: skip
            page.get_by_role("link", name=name).click()
            expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
            expect(error).to_be_hidden()
            if name == "Position":
                page.get_by_role("tab", name="Probe your article").click()
            if name == "Summarize":
                page.get_by_role("button", name="News").click()
            choose_bert(page, label)
            expect(error).to_contain_text(f"{BERT}: Its encoder is still being downloaded")
            if name == "Compare":
                expect(page.locator(".sl-card").first).to_contain_text("wordcover")
        hub.released.set()
        expect(error).to_contain_text(f"{BERT}: Cannot download the encoder")

"""Fetching. Every name resolves to this file's own loopback server, and no other connection can be made."""

import gzip
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import summarizers
from sumlens.hosting import NO_LINKS_VARIABLE
from summarizers import InputError
from summarizers.text import files, links
from summarizers.text.names import ONLY_A_NAME

ROOT = Path(__file__).parents[1]
LOOPBACK = "127.0.0.1"
FERRY = "The ferry will stop running in May. The council cannot pay for a new engine. A bus will take its place."
PAGE = f"<title>The ferry stops</title><article><h1>The ferry stops</h1><p>{FERRY}</p></article>".encode()
PDF = ROOT / "tests" / "cases" / "files" / "drop-cap.pdf"
HTML, TEXT = {"Content-Type": "text/html"}, {"Content-Type": "text/plain"}
ANSWERS = {
    "/page": (200, HTML, PAGE),
    "/zipped": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(PAGE)),
    "/paper": (200, {"Content-Type": "application/octet-stream"}, PDF.read_bytes()),
    "/polish": (200, {"Content-Type": "text/plain; charset=iso-8859-2"}, "Łódź voted.".encode("iso-8859-2")),
    "/moved": (301, {"Location": "/page"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/to-mail": (302, {"Location": "mailto:desk"}, b""),
    "/members": (403, HTML, b""),
    "/paywall": (200, HTML, PAGE + b"<p>Subscribe now to continue reading.</p>"),
    "/metered": (200, HTML, PAGE + b"<p>You have reached your limit of free articles.</p>"),
    "/challenge": (200, HTML, b"<p>Please enable JavaScript and cookies to continue.</p>"),
    "/picture": (200, {"Content-Type": "image/png"}, b"\x89PNG"),
    "/large": (200, TEXT, b"word " * 500_000),
    "/swells": (200, TEXT | {"Content-Encoding": "gzip"}, gzip.compress(b"word " * 500_000)),
    "/cut-short": (200, TEXT | {"Content-Length": "1000"}, b"The ferry"),
}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.host = self.headers["Host"]
        status, headers, content = ANSWERS.get(self.path, (200 if self.path == "/trickle" else 404, TEXT, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):  # the client has had enough
            self.wfile.write(content)
            while self.path == "/trickle":
                self.wfile.write(b"word ")
                time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    with ThreadingHTTPServer((LOOPBACK, 0), Site) as server:
        server.asked, server.looked_up, server.url = [], [], f"http://news.test:{server.server_port}"
        connect = socket.socket.connect

        def resolve(host, port, *_, **__):
            server.looked_up.append(host)
            if host not in ("news.test", LOOPBACK):
                raise socket.gaierror
            return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (LOOPBACK, port or 0))]

        def connect_to_ours(client, address):
            if address != server.server_address:
                pytest.fail(f"A connection to {address} was about to be made.")
            connect(client, address)

        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("path", ["/page", "/zipped", "/moved"])
def test_a_web_page_is_read_as_its_saved_file_would_be(site, tmp_path, path):
    (tmp_path / "page.html").write_bytes(PAGE)
    document = summarizers.read(site.url + path)
    assert (document.text, document.title) == (summarizers.read(tmp_path / "page.html").text, "The ferry stops")
    assert document.sentences[0].source == site.url + path
    assert site.host == f"news.test:{site.server_port}"


def test_a_pdf_is_known_by_its_content_and_a_stated_charset_is_used(site):
    assert summarizers.read(f"{site.url}/paper").text == summarizers.read(PDF).text
    assert summarizers.read(f"{site.url}/polish").text.endswith("Łódź voted.")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "answered 404 Not Found"),
        ("/members", "may need an account"),
        ("/paywall", "behind a paywall"),
        ("/metered", "behind a paywall"),
        ("/challenge", "behind a paywall"),
        ("/loop", "more than 5 times"),
        ("/to-mail", "not an http or https address"),
        ("/picture", "is image/png"),
        ("/large", "past the limit of 1 MB"),
        ("/swells", "past the limit of 1 MB"),
        ("/cut-short", "broke off"),
    ],
)
def test_a_failure_gets_one_line(site, sumlens, monkeypatch, path, cause):
    monkeypatch.setattr(files, "MAX_UPLOAD_BYTES", 2**20)
    status, out, err = sumlens("summarize", site.url + path, "-m", "lead")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_a_server_that_trickles_is_cut_off(site, monkeypatch):
    monkeypatch.setattr(links, "SECONDS", 0.5)
    with pytest.raises(InputError, match=r"took over 0\.5 seconds"):
        summarizers.read(f"{site.url}/trickle")


def test_other_schemes_unknown_hosts_and_false_https_are_refused(site):
    for address, cause in {
        site.url.replace("http", "ftp"): "not an http or https address",
        PDF.as_uri(): "not an http or https address",
        site.url.replace("news", "nwes"): "can't be found",
        site.url.replace("http", "https"): "doesn't speak https",
    }.items():
        with pytest.raises(InputError, match=cause):
            summarizers.read(address)
    assert site.asked == []


def test_which_addresses_count_as_public():
    private = [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.9",
        "192.168.1.1",
        "169.254.7.7",
        "100.64.0.1",
        "224.0.0.1",
    ]
    private += ["::1", "::", "fe80::1", "fd00::1", "::ffff:127.0.0.1", "64:ff9b::10.1.2.3", "2002:7f00:1::"]
    assert not list(filter(links.is_public, private))
    assert all(map(links.is_public, ["93.184.216.34", "::ffff:93.184.216.34", "2606:2800:220:1::1"]))


def test_a_private_address_is_refused_before_any_request_and_at_each_redirect(site, monkeypatch):
    with pytest.raises(InputError, match="private or local"):
        links.fetch(f"{site.url}/page", public_only=True)
    assert site.asked == []

    verdicts = iter([True, False])
    monkeypatch.setattr(links, "is_public", lambda _: next(verdicts))
    with pytest.raises(InputError, match="redirects to /page, which is a private or local"):
        links.fetch(f"{site.url}/moved", public_only=True)
    assert site.asked == ["/moved"]


def test_the_address_that_was_checked_is_the_one_connected_to(site, monkeypatch):
    monkeypatch.setattr(links, "is_public", lambda _: True)
    links.fetch(f"{site.url}/page", public_only=True)
    assert site.looked_up.count("news.test") == 1


def test_a_password_in_an_address_is_not_shown_as_the_source(site):
    assert (
        summarizers.read(site.url.replace("://", "://bob:secret@") + "/page").sentences[0].source == f"{site.url}/page"
    )


def test_a_text_that_is_only_a_name_gets_a_notice_and_is_not_opened(site):
    lead = summarizers.load("lead")
    paths = "report.pdf", str(PDF), r"C:\My Files\a b.docx", "annual report.PDF", "slides.pptx", "a.pdf\n\nb.html"
    for name in (f"{site.url}/page\n", "news.test/2026/ferry", *paths):
        summary = lead.summarize(name)
        assert ONLY_A_NAME in summary.notices
        assert summary.document.text == name
    assert ONLY_A_NAME not in lead.summarize(f"The ferry stops in May, says {site.url}/page").notices
    assert site.looked_up == []


@pytest.fixture
def page():
    return AppTest.from_file(ROOT / "app.py", default_timeout=120).run()


def paste(page, text):
    return page.text_area(key="article").set_value(text).run()


def test_the_app_fetches_only_on_a_click_and_only_public_addresses(site, page, monkeypatch):
    paste(page, f"{site.url}/page\n{site.url}/gone")
    assert (site.looked_up, len(page.download_button)) == ([], 0)
    page.button(key="fetch").click().run()
    assert "private or local" in page.error[0].value
    assert (site.asked, page.text_area(key="article").value.split()[0]) == ([], f"{site.url}/page")

    monkeypatch.setattr(links, "is_public", lambda _: True)
    page.button(key="fetch").click().run()
    assert FERRY in page.text_area(key="article").value
    assert "404" in page.warning[0].value
    assert not page.error and not page.exception


def test_the_app_opens_no_path_and_its_host_can_turn_links_off(site, page, monkeypatch):
    assert "opens no paths" in paste(page, str(PDF)).info[0].value
    paste(page, PDF.as_uri()).button(key="fetch").click().run()
    assert "not an http or https address" in page.error[0].value

    monkeypatch.setenv(NO_LINKS_VARIABLE, "1")
    assert "doesn't fetch links" in paste(page, f"{site.url}/page").info[0].value
    assert "fetch" not in [button.key for button in page.button]
    assert site.looked_up == []

"""One server, many users."""

import html
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from steps import lines, open_app, paste, serving
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

# Python tells an audit hook of every file that it opens, even a temporary one that has no name.
WATCHER = """
import os, sys
log = open(os.environ["WRITES"], "a", buffering=1)
sys.addaudithook(lambda event, a: event == "open" and a[2] & (os.O_WRONLY | os.O_RDWR) and print(a[0], file=log))
"""


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A server's address, and a file that lists what it has opened for writing."""
    folder = tmp_path_factory.mktemp("watched")
    (folder / "sitecustomize.py").write_text(WATCHER)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        patch.setenv("PYTHONDONTWRITEBYTECODE", "1")
        patch.setenv("WRITES", str(folder / "writes"))
        with serving(folder) as url:
            yield url, folder / "writes"


def run_page(session, widgets=()):
    """Ask for a run as the browser does, and return the page's elements. Ten real tabs would take minutes."""
    request = BackMsg(rerun_script={"page_name": "summarize", "widget_states": {"widgets": widgets}})
    session.send(request.SerializeToString())
    elements = []
    while not (message := ForwardMsg.FromString(session.recv(timeout=120))).HasField("script_finished"):
        elements.append(message.delta.new_element)
    return elements


def test_ten_sessions_at_once_each_get_their_own_summary(watched, news):
    texts = [news.replace(".\n", f" in ward {ward}.\n") for ward in range(10)]
    together = threading.Barrier(len(texts), timeout=120)

    def visit(text):
        with connect(watched[0].replace("http", "ws") + "/_stcore/stream", proxy=None) as session:
            box = next(element.text_area for element in run_page(session) if element.HasField("text_area"))
            together.wait()
            shown = [element.html.body for element in run_page(session, [{"id": box.id, "string_value": text}])]
        picks = re.findall(r"<li.*?><span>(.*?)</span>", next(body for body in shown if 'class="sl-main"' in body))
        return list(map(html.unescape, picks))

    with ThreadPoolExecutor(len(texts)) as pool:
        found = list(pool.map(visit, texts))
    assert found == [lines("wordcover", text) for text in texts]
    assert len(set(map(tuple, found))) == len(texts)


def test_nothing_pasted_or_uploaded_is_written_to_disk(page, watched, news):
    url, writes = watched
    open_app(page, url)
    paste(page, "The libraries may write what they like as they load.")
    expect(page.locator(".sl-summary li")).to_contain_text("libraries")
    before = writes.read_text()

    paste(page, news)
    expect(page.locator(".sl-summary li")).to_have_text(lines("wordcover", news))
    secret = "The treasurer has hidden the ledger under the stairs of the old customs house."
    large = f"<html><body><!--{'x' * 3_000_000}--><p>{secret}</p></body></html>"
    page.locator("input[type=file]").set_input_files({"name": "a.html", "mimeType": "", "buffer": large.encode()})
    expect(page.locator(".sl-summary li")).to_have_text([secret])
    assert writes.read_text() == before

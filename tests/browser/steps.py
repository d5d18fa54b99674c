"""What the browser tests share."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import summarizers

MARKUP = "Tickets cost $4 or $6 for *members*, <b>not</b> :red[guests] ![x](y) <img src=x>."


@contextmanager
def serving(folder, *arguments, start=("-m", "sumlens", "app", "--port")):
    """`start` is Python's arguments, up to the port."""
    with socket.create_server(("localhost", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, *start, str(port), *arguments]
    with subprocess.Popen(command, cwd=folder, env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("localhost", port)) == 0 or server.poll() is not None:
                        break
                time.sleep(0.1)
            yield f"http://localhost:{port}"
        finally:
            server.kill()


def open_app(page, url):
    """Wait for session.js too. It starts about when the page is drawn, and only a test can type before that."""
    page.goto(url)
    page.wait_for_function("sessionStorage.getItem('sumlens') !== null")


def paste(page, text):
    page.get_by_role("textbox", name="Article").fill(text)
    page.get_by_role("button", name="Summarize").click()


def choose(page, label, option):
    """A list closes when the page scrolls under it, so wait until no expander is still sliding open."""
    page.wait_for_function("![...document.querySelectorAll('details')].some((box) => box.style.height)")
    page.get_by_role("combobox", name=label, exact=True).click()
    page.keyboard.type(option)  # a long list draws only the options in view
    page.get_by_role("option", name=option, exact=True).click()


def upload(page, name, content):
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": content})


def lines(name, text, **arguments):
    return summarizers.load(name).summarize(text, **arguments).text.split("\n")

"""A model's download runs in a thread of its own, so that a slow or stalled one never holds a page for long."""

import math
import threading
import time
from collections.abc import Callable

import streamlit as st

from sumlens.views.style import literal
from summarizers import InputError, hub

_TIMEOUT = 10  # seconds that a page waits for a download, and also the delay before a failed one is retried


class StillDownloading(InputError):
    pass


class _Download(threading.Thread):
    def __init__(self, fetch: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self._fetch, self.error = fetch, ""
        self.began, self.ended = time.monotonic(), math.inf
        self.start()

    def run(self) -> None:
        try:
            self._fetch()
        except InputError as error:
            self.error = str(error)
        finally:
            self.ended = time.monotonic()


def wait(notice: str, fetch: Callable[[], object], model: str = "") -> None:
    """Start the download and wait briefly for it. Raise InputError if it has failed or is still running.

    Calls with the same notice share one download. `model` is its name on the hub, or empty for a summarizer's encoder.
    """
    download = _start(notice, fetch)
    with st.spinner(literal(notice)):
        download.join(download.began + _TIMEOUT - time.monotonic())
    if download.is_alive():
        _rerun_once_ended(download, model)
        if model:
            raise StillDownloading(f"{notice} This page will update when the download ends.")
        raise InputError(
            "Its encoder is still being downloaded, and the connection is slow or has stalled. "
            "This page will update when the download ends. Models without -bert need no download."
        )
    if download.error:
        raise InputError(download.error)


@st.cache_resource(show_spinner=False, validate=lambda download: time.monotonic() < download.ended + _TIMEOUT)
def _start(notice: str, _fetch: Callable[[], object]) -> _Download:
    return _Download(_fetch)


@st.fragment(run_every=2)
def _rerun_once_ended(download: _Download, model: str) -> None:
    if not download.is_alive():
        st.rerun()
    if model:
        st.caption(literal(f"{model}: {hub.downloaded_bytes(model) / 1e6:,.0f} MB so far."))

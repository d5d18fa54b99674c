"""Keeps a session's Workspace in step with its widgets and with the browser's storage. session.js is the other half.

When the page changes, Streamlit forgets its widgets and any change that they have not yet sent. So a widget only shows
a part of the Workspace. The component here is outside every page, so what it sends always arrives.
"""

import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser

from sumlens.views.workspace import TEXTS, Article, Workspace
from summarizers.text.files import MAX_UPLOAD_BYTES

MultiPartParser.spool_max_size = 2 * MAX_UPLOAD_BYTES  # Streamlit's server would put an upload of over 1 MB on disk

_SESSION, _COMPONENT = "session", "browser"


@dataclass
class _Session:
    work: Workspace = field(default_factory=Workspace)
    id: str = field(default_factory=secrets.token_hex)
    received: int = 0  # the number of the browser's latest edit
    shown: dict[str, Any] = field(default_factory=dict)  # each widget's value when it was last drawn or read
    texts: set[tuple[str, int]] = field(default_factory=set)  # a hash of every text that each box has been given


def connect() -> None:
    """Sync the Workspace with the browser's storage. Call it once a run, before the page."""
    work, session = current(), _session()
    stored = asdict(work) | {"refusal": ""}
    component = st.components.v2.component(_COMPONENT, js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))
    component(key=_COMPONENT, data={"session": session.id, "received": session.received, "work": stored})


def current() -> Workspace:
    """The user's work, with every change that has reached the server."""
    session = _session()
    _take_edits(session)
    return session.work


def shown(name: str) -> Any:
    """The value for the widget whose key is `name`. Call it just before the widget is drawn."""
    value = current().value(name)
    if st.session_state.get(name) != value:
        st.session_state[name] = value
    _note_shown(_session(), name, value)
    return value


def _session() -> _Session:
    return st.session_state.setdefault(_SESSION, _Session())


def _take_edits(session: _Session) -> None:
    message = st.session_state.get(_COMPONENT, {}).get("message", {})
    for edit in message["edits"] if message.get("session") == session.id else []:
        if edit["number"] > session.received:
            session.received = edit["number"]
            if edit["name"] == "work":
                _restore(session, edit["value"])
            elif edit["name"]:
                session.work.edit(edit["name"], edit["value"])
    for name in (*TEXTS, *session.work.settings):
        if (value := st.session_state.get(name)) is not None and _is_new(session, name, value):
            session.work.edit(name, value)
            _note_shown(session, name, value)


def _is_new(session: _Session, name: str, value: Any) -> bool:
    # A message sent before a box got its new text still carries the old text, which must not overwrite the new.
    # If the user does type an old text again, session.js reports it.
    return (name, hash(value)) not in session.texts if name in TEXTS else value != session.shown.get(name)


def _note_shown(session: _Session, name: str, value: Any) -> None:
    if name in TEXTS:
        session.texts.add((name, hash(value)))
    else:
        session.shown[name] = value


def _restore(session: _Session, stored: dict[str, Any]) -> None:
    def article(parts: dict[str, Any]) -> Article:
        return Article(
            parts["text"], parts["reference"], parts["file"], tuple(parts["notices"]), parts.get("written", "")
        )

    with suppress(KeyError, TypeError):  # another version of the app stored it
        earlier = stored["earlier"] and article(stored["earlier"])
        settings = Workspace().settings | stored["settings"]
        session.work = replace(session.work, article=article(stored["article"]), earlier=earlier, settings=settings)

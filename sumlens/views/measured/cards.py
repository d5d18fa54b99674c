"""Picks as cards, to read side by side."""

from collections.abc import Iterable
from html import escape

from sumlens.views.style import colour
from summarizers.text.document import Document


def card(title: str, note: str, model: str, document: Document, picks: Iterable[int]) -> str:
    items = "".join(
        f'<li data-number="{index + 1}"><span>{escape(document.sentences[index].line)}</span></li>'
        for index in sorted(picks)
    )
    return framed(title, note, model, f'<ul class="sl-summary">{items}</ul>')


def framed(title: str, note: str, model: str, body: str) -> str:
    """Return a card's HTML. `body` is already HTML, and is not escaped."""
    return (
        f'<section class="sl-card" style="--model: {colour(model)}"><div class="sl-name">{escape(title)}</div>'
        f'<p class="sl-note">{escape(note)}</p>{body}</section>'
    )


def reference(title: str, text: str) -> str:
    lines = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    return (
        f'<section class="sl-card sl-reference" style="--model: #8884"><div class="sl-name">{title}</div>'
        f'<p class="sl-note">A summary in the file</p>{lines}</section>'
    )


def side_by_side(*cards: str) -> str:
    return f'<div class="sl-cards" style="--least: {100 / (len(cards) + 1):.0f}%">{"".join(cards)}</div>'

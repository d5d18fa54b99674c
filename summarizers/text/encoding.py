"""Detect a file's encoding, for articles and corpora alike."""

import re

from charset_normalizer import from_bytes

from summarizers.errors import InputError

_MISREAD_UTF8 = re.compile("[ÂÃ][\xa0-\xbf]|â€")  # how UTF-8 accents and quotes look if a stray byte forces cp1252


def encoding_of(content: bytes, name: str, declared: str | None = None) -> str:
    """Return the codec that decodes the content and drops its byte-order mark.

    `declared` is the codec that a web page declares. It is the fallback if no codec decodes the content cleanly.
    """
    # Windows-1252 is what Notepad and Excel call ANSI, and what browsers take ASCII and Latin-1 to mean.
    legacy = "cp1252" if declared in (None, "ascii", "latin_1", "utf_8") else str(declared)
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", legacy], preemptive_behaviour=False).best()
    text = content.decode("latin_1") if match is None else str(match)
    if text.count("\0") > len(text) / 10:
        raise InputError(
            f"{name} is full of NUL characters, so it is either not text, or UTF-16 without a byte-order mark; "
            "save it as UTF-8."
        )
    if match is None or (match.encoding == "cp1252" and _MISREAD_UTF8.search(text)):
        if declared:
            return declared
        raise InputError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text, or mixes them; save it as UTF-8.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding

"""A saved web page's main text, as trafilatura finds it."""

import re
import warnings

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_characters

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, which only its downloader would use
    import trafilatura

_MOST_ELEMENTS = 50_000  # finding the article takes more than linear time
_FRAGMENT = re.compile(rb"\s*<(?!html)\w", re.IGNORECASE)


def read(content: bytes, name: str) -> Extracted:
    # It refuses a fragment, as a blog's editor exports, unless that is declared to be HTML.
    page = trafilatura.load_html(b"<!doctype html>" + content if _FRAGMENT.match(content) else content)
    if page is None:
        raise InputError(f"{name} is damaged, or is not a web page.")
    if page.xpath("count(//*)") > _MOST_ELEMENTS:
        raise InputError(f"{name} is past the limit of {_MOST_ELEMENTS:,} HTML elements.")
    shown = page.xpath("//body//text()[not(parent::script or parent::style)]", smart_strings=False)
    check_characters(sum(len(text.strip()) for text in shown), name)
    text = trafilatura.extract(page, include_comments=False)
    if not text:
        raise InputError(f"{name} has no article text. If a script fills the page in, copy its text from a browser.")
    return Extracted("\n\n".join(text.splitlines()))

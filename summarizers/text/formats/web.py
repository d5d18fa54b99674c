"""A saved web page's main text, as trafilatura finds it."""

import re
import warnings

from summarizers.errors import InputError
from summarizers.text.files import Extracted, check_characters

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, which only its downloader would use
    import trafilatura

_MOST_ELEMENTS = 50_000  # finding the article takes more than linear time
_SPACE = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")  # with what lxml refuses to store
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
    for element in page.iter():  # it keeps the source's line breaks in places, and we take each for a paragraph's end
        element.text, element.tail = (part and _SPACE.sub(" ", part) for part in (element.text, element.tail))
    # Without favor_precision, a short page comes back with its menu, and cut at every link.
    text = trafilatura.extract(page, include_comments=False, favor_precision=True)
    if not text:
        raise InputError(f"{name} has no article text. If a script fills the page in, copy its text from a browser.")
    return Extracted("\n\n".join(text.splitlines()))

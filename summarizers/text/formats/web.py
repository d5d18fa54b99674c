"""Extract a web page's headline and article. Trafilatura chooses among the page's blocks, and we write them out."""

import re
import warnings
from itertools import chain

from charset_normalizer.utils import any_specified_encoding
from lxml.html import HtmlElement

from summarizers.errors import InputError
from summarizers.text.encoding import encoding_of
from summarizers.text.files import Extracted
from summarizers.text.formats.html_blocks import HEADINGS, Block, is_hidden, parse, read_blocks
from summarizers.text.formats.marks import FORMULA

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies, which only its downloader would use
    import trafilatura

_LABEL = re.compile(r"⟦(\d{1,7})⟧")
_SHORTEST_PROSE = 15  # words
_MOST_LEFT_OUT = 0.45  # the share of a page's prose that can be left out without a notice
_ASIDE_TAGS = {"aside", "dialog", "figcaption", "figure", "footer", "nav"}
_ASIDE_NAMES = re.compile(
    r"comment(?!ary)|caption|cookie|consent|footer|modal|newsletter|promo|related|right.?rail|side.?b(ar|ox)",
    re.IGNORECASE,
)


def read(content: bytes, name: str) -> Extracted:
    page = parse(content.decode(encoding_of(content, name, any_specified_encoding(content)), "replace"), name)
    blocks = read_blocks(page)
    kept, left_out = _find_article(page, blocks)
    title, article = _split_title(page, blocks, kept)
    if not article:
        raise InputError(f"{name} has no article text. If a script fills the page in, copy its text from a browser.")
    # A page that is nearly all <pre> is a plain-text document, such as an RFC, and not code.
    is_plain = _length([block for block in article if block.element.tag == "pre"]) > 0.9 * _length(article)
    paragraphs = [block.text if is_plain else block.markdown for block in article]
    text = "\n\n".join([f"# {title}", *paragraphs] if title else paragraphs)
    notices = []
    if left_out > _MOST_LEFT_OUT:
        notices.append(
            f"{left_out:.0%} of the prose in {name} was left out, as it did not look like part of the article. "
            "If something is missing, copy the text from a browser."
        )
    if count := text.count(FORMULA):
        notices.append(
            f"{count:,} of the formulas in {name} could not be written on one line. "
            f"A sentence that has {FORMULA} in place of one is never picked."
        )
    return Extracted(text, tuple(notices))


def _find_article(page: HtmlElement, blocks: list[Block]) -> tuple[set[int], float]:
    """The indices of the article's blocks, and the share of the page's prose that is not among them.

    Trafilatura's own text lacks dates, formulas and the like, so we label each block and see which labels come back.
    """
    asides = _asides(page.body)
    main = {index for index, block in enumerate(blocks) if block.element not in asides}
    prose = {index for index in main if _is_prose(blocks[index])}
    for index, block in enumerate(blocks):
        element, side = max(block.pieces, key=lambda piece: len(getattr(*piece).strip()))
        setattr(element, side, f"⟦{index}⟧{getattr(element, side)}")
    # Without favor_precision, a short page comes back with its menu. With it, a few pages lose most of their text.
    for precise in (True, False):
        text = trafilatura.extract(page, include_comments=False, favor_precision=precise) or ""
        chosen = {int(label) for label in _LABEL.findall(text)}
        kept = _with_headings(_with_neighbours(chosen, blocks, prose), blocks, main)
        missed, found = (_length([blocks[index] for index in part]) for part in (prose - kept, kept))
        left_out = missed / max(missed + found, 1)
        if left_out <= _MOST_LEFT_OUT:
            break
    return kept, left_out


def _with_neighbours(chosen: set[int], blocks: list[Block], prose: set[int]) -> set[int]:
    """Add the prose that shares a container with the chosen paragraphs, and drop teasers for other pages."""
    containers = {_container(blocks[index]) for index in chosen & prose}
    return {
        index
        for index, block in enumerate(blocks)
        if (index in chosen and not _is_teaser(block)) or (index in prose and _container(block) in containers)
    }


def _container(block: Block) -> HtmlElement:
    element = block.element
    while element.tag in ("p", "li", "ol", "ul"):
        element = element.getparent()
    return element


def _with_headings(chosen: set[int], blocks: list[Block], main: set[int]) -> set[int]:
    """Add each heading that is right above kept text, and leave out those that have nothing under them."""
    kept: list[int] = []  # from the last block to the first
    first, below = min(chosen, default=0), None
    for index in sorted(main | chosen, reverse=True):
        tag = blocks[index].element.tag
        if tag not in HEADINGS:
            keep = index in chosen
        elif not kept or blocks[kept[-1]].element.tag in HEADINGS[: HEADINGS.index(tag) + 1]:
            keep = False
        else:
            keep = index in chosen or (below == kept[-1] and index > first)
        if keep:
            kept.append(index)
        below = index
    return set(kept)


def _asides(body: HtmlElement) -> set[HtmlElement]:
    """Return the elements that the page hides or sets apart. An ancestor of an h1 is not one, whatever its name."""
    wrappers = {body, *body.xpath(".//h1/ancestor::*")}
    found: set[HtmlElement] = set()
    for element in body.iter():
        names = f"{element.get('id', '')} {element.get('class', '')}"
        is_apart = element.tag in _ASIDE_TAGS or is_hidden(element) or _ASIDE_NAMES.search(names)
        if element.getparent() in found or (is_apart and element not in wrappers):
            found.add(element)
    return found


def _is_prose(block: Block) -> bool:
    linked = sum(len(element.text) for element, side in block.pieces if (element.tag, side) == ("a", "text"))
    is_sentence = len(block.text.split()) >= _SHORTEST_PROSE and re.search(r"[.!?]\W*(\s|$)", block.text)
    return bool(is_sentence) and not _is_teaser(block) and linked < len(block.text) / 2


def _is_teaser(block: Block) -> bool:
    """Whether the block is inside a link. A link that was never closed, and so holds the article, doesn't count."""
    return bool(block.element.xpath("ancestor::a[@href][not(descendant::p[3])]"))


def _split_title(page: HtmlElement, blocks: list[Block], kept: set[int]) -> tuple[str, list[Block]]:
    """Return the title, and the article without it. Blocks above the headline are dropped unless they include prose."""
    declared = page.xpath("string(//meta[@property='og:title' or @name='og:title']/@content)").strip()
    declared = " ".join((declared or page.findtext("head/title") or "").split())
    opening = next((index for index in sorted(kept) if _is_prose(blocks[index])), min(kept, default=0))
    headline = _headline(blocks, declared, opening)
    title = declared if headline is None else blocks[headline].text
    start = headline if headline is not None and headline < opening else 0
    return title, [blocks[index] for index in sorted(kept) if index >= start and blocks[index].text != title]


def _headline(blocks: list[Block], declared: str, opening: int) -> int | None:
    """Return the index of the headline's block, or None.

    An h1 may be the site's name, and the declared title may include that name or be worded unlike the headline.
    """
    wanted = _words(declared)

    def likeness(index: int) -> float:
        found = _words(blocks[index].text)
        return 2 * len(found & wanted) / max(len(found) + len(wanted), 1)

    h1s = [index for index, block in enumerate(blocks) if block.element.tag == "h1"]
    above = [index for index in h1s if index < opening]
    lower = [index for index in range(max(above, default=0), opening) if blocks[index].element.tag in ("h2", "h3")]
    candidates = chain(
        (index for index in sorted(h1s, key=likeness, reverse=True) if likeness(index) >= 0.5),
        (index for index in lower if likeness(index) >= 0.8),
        (index for index in above if len(blocks[index].text.split()) > 3 or not wanted),
    )
    return next(candidates, None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)

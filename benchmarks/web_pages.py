"""How much of a saved page's article the HTML reader finds, whether it says when it has not, and its titles.

Usage: python -m benchmarks.web_pages FILE, gzipped JSON Lines with `id`, `html` and `article` (the right text).
"""

import gzip
import io
import json
import re
import sys
from collections import Counter
from dataclasses import dataclass
from statistics import harmonic_mean, mean

import lxml.html

from summarizers import InputError
from summarizers.text.files import read_article

LOST, WHOLE = 0.5, 0.9  # recall up to which a page has lost half its text, and from which it is whole


@dataclass(frozen=True)
class Page:
    id: str
    precision: float
    recall: float
    has_notice: bool  # a refusal counts as one
    title_matches: bool


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def four_grams(text: str) -> Counter[tuple[str, ...]]:
    found = words(text)
    return Counter(zip(found, found[1:], found[2:], found[3:], strict=False))


def headlines(html: str) -> list[list[str]]:
    """The words of the page's og:title, and of each h1."""
    page = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    declared = page.xpath("//meta[@property='og:title' or @name='og:title']/@content")
    return [words(text) for text in [*declared, *(heading.text_content() for heading in page.iter("h1"))]]


def measure(row: dict[str, str]) -> Page:
    try:
        text, notices = read_article(io.BytesIO(row["html"].encode()), "page.html")
    except InputError as error:
        text, notices = "", (str(error),)
    found, right = four_grams(text), four_grams(row["article"])
    shared = (found & right).total()
    title = words(text.partition("\n")[0]) if text.startswith("# ") else []
    matches = bool(title) and title in headlines(row["html"])
    return Page(row["id"], shared / max(found.total(), 1), shared / right.total(), bool(notices), matches)


def main(path: str) -> None:
    with gzip.open(path) as lines:
        pages = [measure(json.loads(line)) for line in lines]
    precision, recall = mean(page.precision for page in pages), mean(page.recall for page in pages)
    print(f"{len(pages)} pages")
    print(f"4-gram precision {precision:.1%}, recall {recall:.1%}, F1 {harmonic_mean([precision, recall]):.1%}")
    faults = {
        "Lost half their text, with a notice": [page for page in pages if page.recall <= LOST and page.has_notice],
        "Lost half their text, without one": [page for page in pages if page.recall <= LOST and not page.has_notice],
        "Whole, with a notice": [page for page in pages if page.recall >= WHOLE and page.has_notice],
        "Title is neither the og:title nor an h1": [page for page in pages if not page.title_matches],
    }
    for fault, found in faults.items():
        print(f"{fault}: {len(found)}", *(page.id for page in found[:10]))


if __name__ == "__main__":
    main(sys.argv[1])

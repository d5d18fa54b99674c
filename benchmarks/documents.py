"""Each document's title and sections, and the picks of a 500-word summary that lie in its references or contents.

Usage: python -m benchmarks.documents FOLDER

Those parts are found in the PDF's raw text, so that neither the reader nor the skip rules judge themselves. A reference
list runs from a line "References" or "Bibliography" to an appendix or the end. A contents page has five dotted lines.
"""

import re
import sys
from pathlib import Path

import pypdfium2 as pdfium

import summarizers
from summarizers.text.document import Document
from summarizers.text.files import SUFFIXES, read_article

WORDS = 500
REFERENCES = re.compile(r"(?ims)^(?:\d+\.? )?(?:references|bibliography)\s*$(.*?)(?=^appendix\b|\Z)")
DOTTED_LINE = re.compile(r"(?m)(?:\. ?){5}\s*\w+\s*$")
SHINGLE = 20  # letters


def shingles(text: str) -> set[str]:
    """Of letters alone, so that hyphens, spaces and marks make no difference."""
    letters = "".join(filter(str.isalpha, text.lower()))
    return {letters[start : start + SHINGLE] for start in range(len(letters) - SHINGLE + 1)}


def back_matter(pages: list[str]) -> set[str]:
    """The shingles of the reference lists and contents pages."""
    contents = [page for page in pages if len(DOTTED_LINE.findall(page)) >= 5]
    rest = "\n".join(page for page in pages if page not in contents)
    return set().union(*map(shingles, contents + REFERENCES.findall(rest)))


def raw_pages(path: Path, text: str) -> list[str]:
    if path.suffix.lower() != ".pdf":
        return [re.sub(r"(?m)^#+ ", "", text)]
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(path)]


def main(folder: str) -> None:
    model = summarizers.load("wordcover")
    print("| File | Title | Sections | Picks | In references or contents |\n|---|---|---|---|---|")
    for path in sorted(path for path in Path(folder).rglob("*") if path.suffix.lower() in SUFFIXES):
        try:
            with path.open("rb") as stream:
                text = read_article(stream, path.name).text
            document = Document.from_text(text)
            picks = [document.sentences[index].text for index in model.summarize(document, words=WORDS).indices]
        except summarizers.InputError as error:
            print(error, file=sys.stderr)
            continue
        unwanted = back_matter(raw_pages(path, text))
        strays = sum(2 * len(shingles(pick) & unwanted) > len(shingles(pick)) for pick in picks)
        print(f"| {path.name} | {document.title or ''} | {len(document.sections)} | {len(picks)} | {strays} |")


if __name__ == "__main__":
    main(sys.argv[1])

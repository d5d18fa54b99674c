"""Read files of saved summaries: rows with an id and a summary, or plain text with one summary per line."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from summarizers.corpora.articles import Article, prediction
from summarizers.corpora.columns import Columns, plain
from summarizers.corpora.formats.files import bare_lines, file_rows, limited_rows, opened, unzipped_upload
from summarizers.corpora.formats.rows import Row
from summarizers.errors import InputError
from summarizers.text.files import MAX_UPLOAD_BYTES

_COLUMNS = Columns(article="summary")  # makes the table readers look for "summary" when they find the header
_SENTENCE_MARK = re.compile(r"<[nq]>|</?t>")  # the sentence separators of Pegasus, PreSumm and OpenNMT


@dataclass(frozen=True)
class Predictions:
    source: str  # the file, for messages
    summaries: dict[str, str] | list[str]  # by id, or in the corpus's order

    @property
    def name(self) -> str:
        """The system's name, which is the file's name without .jsonl, .txt or .gz."""
        return re.sub(r"(\.(jsonl|txt))?(\.gz)?$", "", PurePath(self.source).name, count=1) or self.source

    def added_to(self, articles: Sequence[Article], name: str, rows: int | None = None) -> list[Article]:
        """Return the articles with these summaries in `outputs`. `rows` is the corpus's size, if all was read."""
        found = self.summaries
        texts = self._by_id(found, articles) if isinstance(found, dict) else self._by_line(found, articles, rows)
        return [replace(one, outputs={**one.outputs, name: text}) for one, text in zip(articles, texts, strict=True)]

    def _by_id(self, summaries: dict[str, str], articles: Sequence[Article]) -> list[str]:
        seen: set[str] = set()
        for article in articles:
            if str(article.id) not in summaries:
                raise InputError(f"{self.source} has no summary for id {article.id!r} ({article.where}).")
            check_new_id(article, seen)
        return [summaries[str(article.id)] for article in articles]

    def _by_line(self, lines: list[str], articles: Sequence[Article], rows: int | None) -> list[str]:
        """A line too many or too few would shift every summary after it, so the counts must agree."""
        needed = rows or articles[-1].row
        if len(lines) < needed or (rows and any(lines[rows:])):
            found = f"{len(lines):,} {'line' if len(lines) == 1 else 'lines'}"
            raise InputError(
                f"{self.source} has {found}, and there are {needed:,} rows to score. "
                "Plain text needs a summary a line for every row, in the corpus's order."
            )
        return [lines[article.row - 1] for article in articles]


def check_new_id(article: Article, seen: set[str]) -> None:
    """Add the article's id to `seen`. A repeated id raises, because saved summaries are matched to articles by id."""
    if str(article.id) in seen:
        raise InputError(f"{article.where}: a second article with id {article.id!r}.")
    seen.add(str(article.id))


def read_predictions(path: Path) -> Predictions:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return _parsed(content, str(path), file_rows(opened(content), str(path), _COLUMNS))


def uploaded_predictions(content: bytes, name: str) -> Predictions:
    content = unzipped_upload(content, name, MAX_UPLOAD_BYTES)
    return _parsed(content, name, limited_rows(content, name, _COLUMNS, MAX_UPLOAD_BYTES))


def _parsed(content: bytes, source: str, rows: Iterable[Row]) -> Predictions:
    """Parse the content as one summary per line if it is plain text. Otherwise read the summaries from `rows`."""
    lines = bare_lines(opened(content), source)
    if lines and not _is_header(lines[0]):
        parted = ("\n".join(filter(None, map(str.strip, _SENTENCE_MARK.split(line)))) for line in lines)
        return Predictions(source, [unicodedata.normalize("NFC", summary) for summary in parted])
    summaries: dict[str, str] = {}
    for number, row in enumerate(rows, start=1):
        key, summary = prediction(row, number)
        if key in summaries:
            raise InputError(f"{row.where}: a second summary for id {key!r}.")
        summaries[key] = summary
    return Predictions(source, summaries)


def _is_header(line: str) -> bool:
    """Whether the line is a table's header, as in a table that Excel saved as .txt."""
    cells = [plain(cell.strip('"')) for cell in re.split(r"[\t,;|]", line)]
    return "summary" in cells and ("id" in cells or len(cells) == 1 or "\t" in line)

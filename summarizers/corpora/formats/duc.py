"""DUC 2007's main task as NIST distributes it. As in Shi et al., a topic's documents are joined into one article."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from summarizers.corpora.formats.rows import Row

_TOPIC = re.compile(r"D0\d{3}[A-Z]", re.IGNORECASE)
_PLACES = ("", "main/", "docs/", "*_testdocs/main/", "DUC*_Documents/*_testdocs/main/")  # where topics are looked for
_REFERENCES = "D0*.M.250.?.[A-Z]"  # a human summary's name ends in a letter, and a system's in a number
_TEXT = re.compile(r"<TEXT>(.*?)(?:</TEXT>|\Z)", re.DOTALL)
_PARAGRAPH = re.compile(r"</?P>|\n(?=\t)|\n *\n")  # some documents have no <P>, and indent instead
_MARKUP = re.compile(r"<ANNOTATION>.*?(?:</ANNOTATION>|\Z)|</?[A-Z_]+>", re.DOTALL)
_TYPESETTING = re.compile(r"&(?:[A-Z]{2}|Cx\w\w);")  # the wire services' codes, such as &QL; for "quad left"


def topics(folder: Path) -> list[Path]:
    for place in _PLACES:
        if found := [path for path in folder.glob(f"{place}[Dd]0*") if _TOPIC.fullmatch(path.name) and path.is_dir()]:
            return sorted(found)
    return []


def duc_files(folder: Path) -> list[Path]:
    documents = [path for topic in topics(folder) for path in _documents(topic)]
    return documents + [path for paths in _references(folder).values() for path in paths]


def duc_rows(folder: Path, need_references: bool) -> Iterator[Row]:
    references = _references(folder)
    for topic in topics(folder):
        texts = {path.name: _body(_read(path)) for path in _documents(topic)}
        summaries = [_read(path).strip() for path in references[topic.name[:5].upper()]]
        if empty := [name for name, text in texts.items() if not text]:
            yield Row(str(topic), fault=f"{empty[0]} has no <TEXT>")
        elif need_references and not summaries:
            yield Row(str(topic), fault=f"no reference such as {topic.name[:5]}.M.250.A.A is under {folder}")
        else:
            yield Row.of(
                str(topic), {"id": topic.name, "article": "\n\n".join(texts.values()), "references": summaries}
            )


def _documents(topic: Path) -> list[Path]:
    return sorted(path for path in topic.glob("[!.]*") if path.is_file())


def _references(folder: Path) -> dict[str, list[Path]]:
    """Return the reference files by topic. Of NIST's copies, prefer ROUGE/models, which has one sentence per line."""
    copies = sorted(folder.rglob(_REFERENCES), key=lambda path: ("ROUGE" in path.relative_to(folder).parts, path))
    by_topic = defaultdict(list)
    for name, path in sorted({path.name: path for path in copies}.items()):
        by_topic[name[:5]].append(path)
    return by_topic


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")  # the files are ASCII, but for stray bytes


def _body(document: str) -> str:
    paragraphs = (piece for text in _TEXT.findall(document) for piece in _PARAGRAPH.split(text))
    return "\n\n".join(filter(None, map(_plain, paragraphs)))


def _plain(paragraph: str) -> str:
    text = html.unescape(_MARKUP.sub(" ", paragraph)).replace("&MD;", "—")
    return " ".join(_TYPESETTING.sub(" ", text).split())

"""A document: its title, its sections, and its verbatim sentences with their tokens and any reason to skip them."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import PurePath

from summarizers.errors import InputError
from summarizers.text import speakers
from summarizers.text.language import NOT_ENGLISH, looks_english
from summarizers.text.layout import blocks
from summarizers.text.markup import blank_citations, blank_markup, drop_citations
from summarizers.text.names import ONLY_A_NAME, is_only_a_name
from summarizers.text.outline import outline
from summarizers.text.reasons import REPEAT, WORDLESS
from summarizers.text.sentences import Style, sentence_spans
from summarizers.text.tokens import tokenize, word_spans, words

# Stamped on caches, checkpoints and results. Raise it when a corpus would give other sentences or tokens.
TEXT_VERSION = 2
MAX_CHARACTERS = 1_000_000

_LONGEST_SENTENCE, _PIECE = 200, 30  # words
_SHORTEST_TRANSCRIPT = 500  # characters; in a shorter text, three pieces would be the whole text
_SEPARATOR = "\n\n"  # between joined documents
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # str.lower can change a text's length


@dataclass(frozen=True)
class Sentence:
    text: str  # exactly Document.text[start:end]
    start: int
    end: int
    tokens: tuple[str, ...]
    boilerplate: str | None  # the reason to skip it, if it looks like boilerplate
    plain: str  # the text with its markup blanked, and so of the same length
    block: int  # the number of its paragraph, heading or list item
    title: str | None  # its document's title
    heading: str | None  # its section's heading
    speaker: str | None  # set in a dialogue or a thread, unless the sentence itself opens with the name
    source: str | None = None  # the file or address it was read from, or "Document 2" for the second of a list

    @property
    def line(self) -> str:
        """The text on one line, with single spaces, and without the markup of mail and subtitles."""
        return " ".join(self.plain.split())

    @property
    def summary_line(self) -> str:
        """The line as it appears in a summary: after its speaker's name, and without citation marks."""
        line = drop_citations(self.line)
        return f"{self.speaker}: {line}" if self.speaker else line

    @cached_property
    def length(self) -> int:
        """The number of words that it adds to a summary, as a word processor counts them."""
        return len(self.summary_line.split())

    def word_spans(self) -> list[tuple[int, int]]:
        """Return the span of each of its word tokens in the document's text."""
        return [(self.start + start, self.start + end) for start, end in word_spans(blank_citations(self.plain))]


@dataclass(frozen=True)
class Section:
    heading: str
    level: int  # as in Markdown, where the title has 1 and the outermost sections usually have 2
    indices: Sequence[int]  # its sentences, from after its heading to the next heading of any level


@dataclass(frozen=True)
class Document:
    text: str
    sentences: tuple[Sentence, ...]
    title: str | None
    sections: tuple[Section, ...]  # text before the first heading belongs to no section
    remarks: tuple[str, ...]  # notices from reading the file, and about how sentence ends were guessed

    @classmethod
    def from_text(cls, text: str, source: str | None = None, notices: Sequence[str] = ()) -> "Document":
        if not isinstance(text, str):
            advice = " To summarize a file, give its path to summarizers.read." if isinstance(text, PurePath) else ""
            raise InputError(f"Expected text, not {type(text).__name__}.{advice}")
        check_size(text)
        plain = blank_markup(text)
        folded = plain.translate(_LOWER_CASE) if plain.isupper() else plain  # in all-caps text, case is no clue
        style = Style.of(folded)
        spans, cut_past = _split(folded, style)
        spaced = [[" ".join(folded[a:b].split()) for a, b in block] for block in spans]
        lines, title, headings, reasons = outline(plain, spans, spaced, style.punctuated)
        ends = [0, *(block[-1][1] for block in spans)]
        prefixes = [text[end : block[0][0]].rpartition("\n")[2] for end, block in zip(ends, spans, strict=False)]
        voices = speakers.find(lines, prefixes)

        sentences: list[Sentence] = []
        heading = None
        for number, (block, voice) in enumerate(zip(spans, voices, strict=True)):
            heading = headings[number].text if number in headings else heading
            for (a, b), reason in zip(block, reasons[number], strict=True):
                own = plain[a:b]
                speaker = None if voice is None or voice in own[: own.find(":") + 1] else voice
                tokens = tokenize(blank_citations(own))
                context = number, title, heading, speaker, source
                sentences.append(Sentence(text[a:b], a, b, tokens, reason, own, *context))
        starts = list(accumulate(map(len, spans), initial=0))
        sections = tuple(
            Section(headings[block].text, headings[block].level, range(starts[block + 1], starts[end]))
            for block, end in pairwise([*headings, len(spans)])
        )
        unopened = ONLY_A_NAME if is_only_a_name(text) else None
        remarks = tuple(filter(None, [*notices, unopened or _splitting_notice(folded, style, cut_past)]))
        return cls(text, tuple(sentences), title, sections, remarks)

    @classmethod
    def join(cls, texts: Sequence["str | Document"]) -> "Document":
        """Join documents in order. Each opens a level-1 section, headed by its title or else by its source."""
        if not texts:
            raise InputError("The list of texts is empty.")
        check_size(_SEPARATOR.join(getattr(one, "text", one) for one in texts if isinstance(one, str | Document)))
        documents = [one if isinstance(one, Document) else cls.from_text(one) for one in texts]
        if len(documents) == 1:
            return documents[0]
        sentences: list[Sentence] = []
        sections, notices, sources, offset = [], [], set[str | None](), 0
        for document in documents:
            number = len(sources) + 1
            source = (document.sources[0] if document.sources else None) or f"Document {number}"
            source = f"{source} ({number})" if source in sources else source
            if not any(words(sentence.tokens) for sentence in document.sentences):
                raise InputError(f"{source} has no words.")
            is_joined = len(document.sources) > 1  # an already joined document keeps its sources and sections
            sources.update(document.sources if is_joined else [source])
            first, block = len(sentences), sentences[-1].block + 1 if sentences else 0
            sentences += [
                replace(
                    one, start=one.start + offset, end=one.end + offset, block=one.block + block,
                    source=one.source if is_joined else source,
                )
                for one in document.sentences
            ]  # fmt: skip
            if not is_joined:
                sections.append(Section(document.title or source, 1, range(first, first + document.preamble)))
            sections += [
                Section(one.heading, max(1 if is_joined else 2, one.level), [first + index for index in one.indices])
                for one in document.sections
            ]
            notices += [notice if source in notice else f"{source}: {notice}" for notice in document.notices]
            offset += len(document.text) + len(_SEPARATOR)
        text = _SEPARATOR.join(document.text for document in documents)
        return cls(text, tuple(sentences), None, tuple(sections), tuple(notices))

    @cached_property
    def sources(self) -> tuple[str | None, ...]:
        """The distinct sources of its sentences: one for each document that was joined into it."""
        return tuple(dict.fromkeys(sentence.source for sentence in self.sentences))

    @cached_property
    def preamble(self) -> int:
        """The number of sentences before the first section's heading."""
        return next((index for index, one in enumerate(self.sentences) if one.heading is not None), len(self.sentences))

    @cached_property
    def block_starts(self) -> frozenset[int]:
        """The indices of the sentences that open a paragraph, heading or list item."""
        return frozenset({one.block: index for index, one in reversed(list(enumerate(self.sentences)))}.values())

    @cached_property
    def notices(self) -> tuple[str, ...]:
        if len(self.sources) > 1 or looks_english(self.text):  # joined documents were each checked on their own
            return self.remarks
        return (*self.remarks, NOT_ENGLISH)

    def skipped(self, skip_boilerplate: bool = True) -> dict[int, str]:
        """The sentences that no model reads or picks, each with its reason."""
        reasons: dict[int, str] = {}
        seen: set[tuple[str, ...]] = set()
        for index, sentence in enumerate(self.sentences):
            key = tuple(words(sentence.tokens))
            if skip_boilerplate and sentence.boilerplate:
                reasons[index] = sentence.boilerplate
            elif not key or key in seen:
                reasons[index] = REPEAT if key else WORDLESS
            else:
                seen.add(key)
        return reasons


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")


def _split(text: str, style: Style) -> tuple[list[list[tuple[int, int]]], int | None]:
    """Return each block's sentence spans, and the word limit if a passage over it was cut into pieces, else None."""
    transcript = not style.punctuated and len(text) > _SHORTEST_TRANSCRIPT
    longest = 2 * _PIECE if transcript else _LONGEST_SENTENCE
    spans: list[list[tuple[int, int]]] = []
    cut = False
    for block in blocks(text, transcript):
        found = sentence_spans(text[block.start : block.end], style)
        spans.append([span for a, b in found for span in _pieces(text, block.start + a, block.start + b, longest)])
        cut |= len(spans[-1]) > len(found)
    return spans, longest if cut else None


def _splitting_notice(text: str, style: Style, cut_past: int | None) -> str | None:
    if cut_past:
        return f"Passages of over {cut_past} words without a stop were cut into pieces of about {_PIECE}."
    if not style.punctuated:
        return "The text has hardly any punctuation, so each line or paragraph was taken for a sentence."
    if text.islower() and not style.tokenized and re.search(r"[a-z]\.\s+[a-z]", text):
        return "The text is all in one case, so sentence ends were guessed from its stops alone."
    return None


def _pieces(text: str, start: int, end: int, longest: int) -> list[tuple[int, int]]:
    if end - start <= 2 * longest or len(text[start:end].split()) <= longest:
        return [(start, end)]
    spans = [match.span() for match in re.compile(r"\S+").finditer(text, start, end)]
    count = len(spans) // _PIECE
    return [(spans[i * len(spans) // count][0], spans[(i + 1) * len(spans) // count - 1][1]) for i in range(count)]


def summary_lines(summary: str) -> list[str]:
    """Split a summary into sentences: at its line breaks if it has any, and otherwise with our splitter."""
    lines = [line.strip() for line in summary.splitlines() if line.strip()]
    return lines if len(lines) > 1 else [sentence.line for sentence in Document.from_text(summary).sentences]


def summary_tokens(summary: str) -> list[tuple[str, ...]]:
    """The tokens of each of a summary's sentences that has a word."""
    return [tokens for tokens in map(tokenize, summary_lines(summary)) if words(tokens)]

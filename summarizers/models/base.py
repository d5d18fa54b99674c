"""What all models share: checking the request, choosing the sentences to read, and building the Summary."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from summarizers.errors import InputError
from summarizers.models.length import Length
from summarizers.models.parts import Select, outline, select_in_parts
from summarizers.models.passages import BROAD, NARROW, Focus, Reach, passages
from summarizers.models.salience import Channel, Salience, summary_sentences
from summarizers.summary import Selection, Summary
from summarizers.text.document import Document, Sentence
from summarizers.text.query import Query
from summarizers.text.reasons import HEADING

__all__ = ["NO_MATCH", "Selection", "Summarizer"]

NO_MATCH = "Nothing in the text matches the query, so this is a summary of the whole."

Text = str | Document


class _Article(NamedTuple):
    document: Document
    skipped: dict[int, str]  # the reason for each skipped sentence; at least one is never skipped
    notices: list[str]
    kept: list[int]  # the sentences that the model reads: all unskipped ones, or only a query's passages
    sentences: list[Sentence]
    focus: Focus | None = None
    matches: Sequence[tuple[int, int]] = ()


class Summarizer(ABC):
    """A loaded model. It never changes, so threads can share it."""

    name: str
    options: tuple[str, ...] = ()  # the keywords that summarize takes for this model alone
    chooses_length = False  # whether it chooses a length when given none, instead of taking three sentences
    weighs_query = False  # whether, given a query, _select takes a Focus as its option `focus`
    _channel: Channel | None = None

    @property
    def has_salience(self) -> bool:
        return self._channel is not None

    def download_notice(self) -> str | None:
        """Return a message for the user if the first call will download something."""
        return None

    def summarize(
        self,
        text: Text | Sequence[Text],
        sentences: int | None = None,
        words: int | None = None,
        *,
        ratio: float | None = None,
        query: str | None = None,
        by_section: bool = False,
        skip_boilerplate: bool = True,
        block_trigrams: bool = False,
        **options: Any,
    ) -> Summary:
        """Summarize to a number of sentences, a word limit or a ratio of the text's words, or to the default length.

        A list of texts gives one summary of them all.
        """
        length = Length(sentences, words, block_trigrams, ratio)
        if unknown := sorted(set(options) - set(self.options)):
            raise InputError(f"{self.name} has no option {unknown[0]!r}; it has: {', '.join(self.options) or 'none'}.")
        asked = None if query is None else Query.parse(query)
        article = _read(text, skip_boilerplate)
        length = length.of(article.document.text)
        if by_section:
            article, by_section = _without_headings(article)
        if asked:
            article = _filter_by_query(article, asked, length, BROAD if self.weighs_query else NARROW)

        def select(indices: Sequence[int], length: Length) -> Selection:
            focus = {"focus": article.focus.of(indices)} if article.focus and self.weighs_query else {}
            return self._select([article.sentences[index] for index in indices], length, **options, **focus)

        if by_section or len(article.document.sources) > 1:
            summary = self._summary(article, length, _in_parts(article, length, select, by_section))
        else:
            summary = self._summary(article, length, select(range(len(article.kept)), length))
        return outline(summary, () if article.focus else article.kept) if by_section else summary

    def summarize_many(
        self,
        texts: Sequence[Text],
        sentences: int | Sequence[int | None] | None = None,
        words: int | None = None,
        *,
        ratio: float | None = None,
        query: str | None = None,
        skip_boilerplate: bool = True,
        block_trigrams: bool = False,
    ) -> list[Summary]:
        """Summarize each text as `summarize` does, but faster. `sentences` is one count for all, or one per text."""
        if isinstance(texts, str | Document):
            raise InputError("summarize_many takes a list of texts; for one text, use summarize.")
        counts = sentences if isinstance(sentences, Sequence) else [sentences] * len(texts)
        if len(counts) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(counts)} lengths; give one, or one for each.")
        lengths = [Length(count, words, block_trigrams, ratio) for count in counts]
        articles = [_read(text, skip_boilerplate) for text in texts]
        if query is not None or any(len(article.document.sources) > 1 for article in articles):
            alone = partial(
                self.summarize, words=words, ratio=ratio, query=query, skip_boilerplate=skip_boilerplate,
                block_trigrams=block_trigrams,
            )  # fmt: skip
            return [alone(article.document, count) for article, count in zip(articles, counts, strict=True)]
        lengths = [length.of(article.document.text) for length, article in zip(lengths, articles, strict=True)]
        selections = self._select_many([article.sentences for article in articles], lengths)
        return [self._summary(*each) for each in zip(articles, lengths, selections, strict=True)]

    def salience(
        self, text: str | Document, summary: str | Sequence[Sentence], *, skip_boilerplate: bool = True
    ) -> Salience:
        """Score how well a summary, extractive or not, accounts for the text. The model must have `has_salience`."""
        if self._channel is None:
            raise InputError(f"{self.name} can't weigh a given summary; deepchannel can.")
        sentences = summary_sentences(summary)
        article = _read(text, skip_boilerplate)
        found = self._channel.weigh(article.sentences, sentences)
        return replace(found, indices=[article.kept[index] for index in found.indices])

    @abstractmethod
    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        """Choose among one or more distinct sentences, each of which has a word."""

    def _select_many(self, articles: Sequence[Sequence[Sentence]], lengths: Sequence[Length]) -> list[Selection]:
        return list(map(self._select, articles, lengths))

    def _summary(self, article: _Article, length: Length, selection: Selection) -> Summary:
        document, skipped = article.document, article.skipped
        picked = [article.sentences[step.index] for step in selection.steps]
        notices = article.notices + selection.notices + length.notices(picked, len(article.kept), len(skipped))
        found = selection.renumbered(article.kept, len(document.sentences))
        return Summary(
            self.name, document, found.scores.tolist(), found.steps, skipped, notices, found.words, found.sets,
            found.stop_chances, found.main_point, matches=list(article.matches),
        )  # fmt: skip


def _read(text: Text | Sequence[Text], skip_boilerplate: bool) -> _Article:
    if isinstance(text, list | tuple):
        text = Document.join(text)
    document = text if isinstance(text, Document) else Document.from_text(cast(str, text))
    if not document.sentences:
        raise InputError("The text is empty.")
    notices = list(document.notices)
    skipped = document.skipped(skip_boilerplate)
    if len(skipped) == len(document.sentences):
        skipped = document.skipped(skip_boilerplate=False)
        notices.append("The whole text looks like headings, menus or other boilerplate, so none was skipped.")
    if len(skipped) == len(document.sentences):
        raise InputError("The text has no words.")
    kept = [index for index in range(len(document.sentences)) if index not in skipped]
    return _Article(document, skipped, notices, kept, [document.sentences[index] for index in kept])


def _without_headings(article: _Article) -> tuple[_Article, bool]:
    """Return the article without its headings, which an outline shows anyway, and whether it can be outlined."""
    document = article.document
    body = {index for section in document.sections for index in section.indices} | set(range(document.preamble))
    kept = [index for index in article.kept if index in body]
    if not (kept and document.sections):
        return article._replace(notices=[*article.notices, "The text has no headings to outline it by."]), False
    skipped = article.skipped | {index: HEADING for index in article.kept if index not in body}
    return article._replace(skipped=skipped, kept=kept, sentences=[document.sentences[index] for index in kept]), True


def _filter_by_query(article: _Article, query: Query, length: Length, reach: Reach) -> _Article:
    """Keep only the passages relevant to the query. If there are none, keep everything and add a notice."""
    counts = query.counts(article.sentences)
    unread = query.counts([article.document.sentences[index] for index in article.skipped])
    lacking = [term for term, found in enumerate(counts) if not found.any()]
    absent = ", ".join(query.words[term] for term in lacking if not unread[term].any())
    skipped = ", ".join(query.words[term] for term in lacking if unread[term].any())
    notices = [f"Only skipped text, such as a title or a table, has these words: {skipped}."] * bool(skipped)
    if not counts.any():
        return article._replace(notices=[*article.notices, NO_MATCH, *notices])
    notices += [f"The text doesn't have these words of the query: {absent}."] * bool(absent)
    indices, focus = passages(article.sentences, query, counts, length, reach)
    return article._replace(
        notices=article.notices + notices,
        kept=[article.kept[index] for index in indices],
        sentences=[article.sentences[index] for index in indices],
        focus=focus,
        matches=query.matches(article.document.sentences),
    )


def _in_parts(article: _Article, length: Length, select: Select, by_section: bool) -> Selection:
    sections = article.document.sections if by_section else ()
    numbers = {index: number for number, section in enumerate(sections) for index in section.indices}
    keys = [(one.source, numbers.get(index)) for index, one in zip(article.kept, article.sentences, strict=True)]
    return select_in_parts(article.sentences, keys, length, select, article.focus)

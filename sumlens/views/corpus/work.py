"""Running the models over a corpus. Each article's result is kept as it comes, so a change of widget loses nothing."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from sumlens.views import results
from sumlens.views.style import counted, literal
from summarizers import InputError
from summarizers.evaluation.corpus import Article
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.records import Record, Recorder
from summarizers.evaluation.results import Row, Table
from summarizers.evaluation.scoring import Protocol
from summarizers.evaluation.tables import OWN, Run
from summarizers.models.base import Summarizer

WHOLE, NO_DOMAIN = "Whole corpus", "No domain"
MOST_DOMAINS = 12
_SECONDS_A_REPORT = 0.2


@dataclass
class Work:
    articles: Sequence[Article]
    _records: dict[tuple[str, int | None], list[Record]] = field(default_factory=dict)
    _shown: tuple[object, "Report"] | None = None

    def report(self, names: Sequence[str], sentences: int | None) -> "Report | None":
        """With Lead and the oracle. A model that fails is left out, once the reason is shown."""
        models = {}
        for name in dict.fromkeys([*names, "lead", "oracle"]):
            try:
                models[name] = results.model(name)
            except InputError as error:
                st.error(literal(f"{name}: {error}"))
        if self._shown is None or self._shown[0] != (list(models), sentences):
            try:
                records = self._complete(models, sentences)
            except InputError as error:
                st.error(literal(str(error)))
                return None
            self._shown = (list(models), sentences), Report(Run(WHOLE, str(sentences or OWN), self.articles, records))
        return self._shown[1]

    def _complete(self, models: dict[str, Summarizer], sentences: int | None) -> dict[str, list[Record]]:
        records = {name: self._records.setdefault((name, sentences), []) for name in models}
        protocol, total = Protocol(SentenceCounts(sentences)), len(self.articles)
        first, bar = min(map(len, records.values())), st.empty()
        started = reported = time.monotonic()
        for index in range(first, total):
            recorder = Recorder(self.articles[index])
            for name, found in records.items():
                if len(found) == index:
                    try:
                        # Not append: after a change of widget, the run before this may still be on this article.
                        found[index : index + 1] = [recorder.record(models[name], protocol)]
                    except InputError as error:
                        raise InputError(f"{recorder.article.where}: {name}: {error}") from None
            if (now := time.monotonic()) > reported + _SECONDS_A_REPORT:
                left = round((now - started) / (index + 1 - first) * (total - index - 1))
                bar.progress(
                    (index + 1) / total, f"{index + 1:,} of {total:,} articles; {counted(left, 'second')} left"
                )
                reported = now
        bar.empty()
        return records


class Report:
    """The whole corpus and its largest domains. Tables are made when first asked for."""

    def __init__(self, whole: Run) -> None:
        sizes = Counter(article.domain for article in whole.articles)
        largest = [domain for domain, _ in sizes.most_common(MOST_DOMAINS)] if len(sizes) > 1 else []
        runs = [whole.of_domain(domain, domain or NO_DOMAIN) for domain in largest]
        self.whole, self.domains = whole, len(sizes)
        self.runs = {WHOLE: whole} | {run.corpus: run for run in runs if run.corpus != WHOLE}
        self._tables: dict[object, Table] = {}

    def table(self, make: Callable[[Sequence[Run]], Table]) -> Table:
        if make not in self._tables:
            with st.spinner("Working out the intervals…"):
                self._tables[make] = make(list(self.runs.values()))
        return self._tables[make]

    def rows(self, make: Callable[[Sequence[Run]], Table], domain: str) -> list[Row]:
        return [row for row in self.table(make).rows if row["corpus"] == domain]

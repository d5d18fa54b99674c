"""Running the systems over a corpus. Each article's result is kept as it comes, so a change of widget loses nothing."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from sumlens.views import evaluation, results
from sumlens.views.style import counted, literal
from summarizers import InputError
from summarizers.corpora.corpus import Article
from summarizers.evaluation import tables
from summarizers.evaluation.metrics import columns_of
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.records import Batch, Record
from summarizers.evaluation.results import Row, Table
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.systems.base import Extractive, Saved, System
from summarizers.evaluation.tables import OWN, Run

WHOLE, NO_DOMAIN = "Whole corpus", "No domain"
MOST_DOMAINS = 12
_PROGRESS_SECONDS = 0.2


class Work:
    def __init__(self, articles: Sequence[Article], earlier: "Work | None" = None) -> None:
        """Reuse the models' records in `earlier` if the texts match, but not saved summaries', which may differ."""
        self.articles = articles
        self._records: dict[tuple[str, int | None], list[Record]] = {}
        self._shown: tuple[object, Report] | None = None
        if earlier and _texts(earlier.articles) == _texts(articles):
            saved = earlier.articles[0].outputs
            self._records = {key: found for key, found in earlier._records.items() if key[0] not in saved}

    @property
    def has_references(self) -> bool:
        return bool(self.articles[0].references)

    def report(self, names: Sequence[str], sentences: int | None, metric_names: Sequence[str]) -> "Report | None":
        """Evaluate the named systems, the saved summaries, Lead and, if there are references, the oracle.

        A system or metric that can't be loaded is left out, and the reason is shown.
        """
        systems: dict[str, System] = {name: Saved(name) for name in self.articles[0].outputs}
        for name in dict.fromkeys([*names, "lead", *["oracle"] * self.has_references]):
            if system := _system(name, sentences):
                systems[name] = system
        if not (metrics := evaluation.metrics(metric_names)):
            return None
        asked = list(systems), sentences, [metric.name for metric in metrics]
        if self._shown is None or self._shown[0] != asked:
            try:  # always add ROUGE, which shows whether the references match the articles at all
                records = self._complete(systems, sentences, [*metrics, *[Rouge()] * self.has_references])
            except InputError as error:
                st.error(literal(str(error)))
                return None
            self._shown = asked, Report(Run(WHOLE, str(sentences or OWN), self.articles, records), metrics)
        return self._shown[1]

    def _complete(
        self, systems: Mapping[str, System], sentences: int | None, metrics: Sequence[Metric]
    ) -> dict[str, list[Record]]:
        records = {
            name: self._records.setdefault((name, sentences if isinstance(system, Extractive) else None), [])
            for name, system in systems.items()
        }
        keys = columns_of(metrics).keys()
        waiting = [
            index
            for index in range(len(self.articles))
            if not all(index < len(own) and keys <= own[index].scores.keys() for own in records.values())
        ]
        bar, started, reported = st.empty(), time.monotonic(), 0.0
        for done, index in enumerate(waiting):
            if (now := time.monotonic()) > reported + _PROGRESS_SECONDS:
                left = f"; {_duration((now - started) / done * (len(waiting) - done))} left" if done else ""
                bar.progress(done / len(waiting), f"{done:,} of {len(waiting):,} articles{left}")
                reported = now
            batch, made = Batch([self.articles[index]]), []
            for name, own in records.items():
                try:
                    made.append(own[index : index + 1] or batch.summarize(systems[name]))
                except InputError as error:
                    raise InputError(f"{self.articles[index].where}: {name}: {error}") from None
            for own, scored in zip(records.values(), batch.scored(made, metrics), strict=True):
                # Assign, don't append: after a widget changes, the previous run may still be on this article.
                own[index : index + 1] = [_merged(*own[index : index + 1], *scored)]
        bar.empty()
        return records


def _texts(articles: Sequence[Article]) -> list[object]:
    return [(article.text, article.references) for article in articles]


def _system(name: str, sentences: int | None) -> System | None:
    if name in evaluation.offered_systems():
        return evaluation.system(name)
    try:
        return Extractive(results.model(name), EvalSettings(SentenceCounts(sentences)))
    except InputError as error:
        st.error(literal(f"{name}: {error}"))
        return None


def _merged(*records: Record) -> Record:
    return records[-1]._replace(scores=records[0].scores | records[-1].scores)


def _duration(seconds: float) -> str:
    return counted(round(seconds), "second") if seconds < 120 else counted(round(seconds / 60), "minute")


class Report:
    """The whole corpus and its largest domains. Tables are made when first asked for."""

    def __init__(self, whole: Run, metrics: Sequence[Metric]) -> None:
        sizes = Counter(article.domain for article in whole.articles)
        largest = [domain for domain, _ in sizes.most_common(MOST_DOMAINS)] if len(sizes) > 1 else []
        runs = [whole.of_domain(domain, domain or NO_DOMAIN) for domain in largest]
        self.whole, self.domains, self.metrics = whole, len(sizes), metrics
        self.runs = {WHOLE: whole} | {run.corpus: run for run in runs if run.corpus != WHOLE}
        self.scores = partial(tables.scores, metrics=metrics)
        self._tables: dict[object, Table] = {}

    def table(self, make: Callable[[Sequence[Run]], Table]) -> Table:
        if make not in self._tables:
            with st.spinner("Working out the intervals…"):
                self._tables[make] = make(list(self.runs.values()))
        return self._tables[make]

    def rows(self, make: Callable[[Sequence[Run]], Table], domain: str) -> list[Row]:
        return [row for row in self.table(make).rows if row["corpus"] == domain]

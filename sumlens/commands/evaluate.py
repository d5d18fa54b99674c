"""sumlens evaluate: score any systems on a corpus, with any metrics."""

import os
import sys
from argparse import Namespace
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from sumlens.commands import evaluate_report
from sumlens.commands.corpus_options import named_columns, summary_settings
from sumlens.commands.evaluate_report import LEAD, Evaluation
from sumlens.parallel.job import Job, chunks
from sumlens.parallel.sharing import shared
from summarizers import InputError
from summarizers.corpora.corpus import Article, NoSummaries, read_corpus, unusable_report
from summarizers.corpora.predictions import Predictions, read_predictions
from summarizers.evaluation.metrics import WITHOUT_REFERENCES, load_metric, metric_class
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.records import Batch, Record
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems import load_system
from summarizers.evaluation.systems.base import Saved, System
from summarizers.evaluation.tables import Run
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.language import NOT_ENGLISH, foreign_report, looks_english


class _Loaded(NamedTuple):
    systems: list[System]  # the models, then the saved summaries, and last Lead
    metrics: list[Metric]


def run(arguments: Namespace) -> None:
    settings = replace(
        summary_settings(arguments), byte_limit=arguments.bytes, mean_of_references=arguments.references == "mean"
    )
    models, files = _systems(arguments)
    if arguments.per_article:
        evaluate_report.check_replaceable(arguments.per_article)
    unusable: list[str] = []
    articles, metrics = _articles_and_metrics(arguments, models, unusable)
    for article in articles:  # a missing count should stop the run now, not minutes in
        settings.counts.of(article)
    rows = None if len(articles) == arguments.limit else len(articles) + len(unusable)
    for file in files:
        articles = file.added_to(articles, file.source, rows)

    networks = [name for name in metrics if metric_class(name).default_model]
    saved = [file.source for file in files]
    job = Job(_record, models + networks, arguments.device, partial(_load, settings, models, saved, metrics))
    names = _distinct([system.name for system in job.models.systems[: len(models)]] + [file.name for file in files])
    against = _against(arguments.against, dict(zip(models + saved, names, strict=True)), names)
    if unusable:
        print(unusable_report(unusable), file=sys.stderr)
    # The user's function may hold a connection or a GPU, neither of which survives a fork.
    workers = arguments.workers or (1 if any(name.startswith("py:") for name in models) else None)
    records = dict(zip([*names, LEAD], _all_records(job, articles, workers), strict=True))
    for name, own in records.items():
        if empty := sum(not record.words for record in own):
            print(f"Empty summaries from {name}: {empty:,} of {len(own):,}.", file=sys.stderr)
        if cut := [record.words_read for record in own if record.words_read]:
            amount = f"{len(cut):,} of {len(own):,} articles: about {sum(cut) // len(cut):,} words of each"
            print(f"{name} could read only the start of {amount}.", file=sys.stderr)

    evaluation = Evaluation(Run("", "", articles, records), job.models.metrics, settings, against, len(unusable))
    print(evaluate_report.FORMATS["json" if arguments.json else arguments.format](evaluation))
    if arguments.per_article:
        evaluate_report.write_per_article(evaluation, arguments.per_article)


def _systems(arguments: Namespace) -> tuple[list[str], list[Predictions]]:
    """Return the models and the files of saved summaries, adding the system that --against names if it is missing."""
    models = arguments.model or ([] if arguments.predictions else [DEFAULT_MODEL])
    files, against = list(map(read_predictions, arguments.predictions)), arguments.against
    known = {*models, *(Path(name).name for name in models), *(file.name for file in files)}
    if against is None or against in known or Path(against) in arguments.predictions:
        return models, files
    if os.path.isfile(against):
        return models, [*files, read_predictions(Path(against))]
    return [*models, against], files


def _against(asked: str | None, by_argument: dict[str, str], names: Sequence[str]) -> str | None:
    """Return the table's name for the system that --against refers to."""
    if asked is None or asked in names:
        return asked
    if found := by_argument.get(asked) or by_argument.get(str(Path(asked))):
        return found
    raise InputError(f"--against {asked} is not the name of a system here; they are {', '.join(names)}.")


def _distinct(names: Sequence[str]) -> list[str]:
    """Number any repeated names, since two checkpoints or two files may have the same one."""
    found: list[str] = []
    for name in names:
        spellings = (f"{name} ({number})" if number > 1 else name for number in count(1))
        found.append(next(spelling for spelling in spellings if spelling not in found))
    return found


def _articles_and_metrics(
    arguments: Namespace, models: Collection[str], unusable: list[str]
) -> tuple[list[Article], list[str]]:
    def read(need_references: bool) -> list[Article]:
        columns = named_columns(arguments)
        corpus = read_corpus(arguments.corpus, need_references=need_references, columns=columns, unusable=unusable)
        return list(islice(corpus, arguments.limit))

    if metrics := list(dict.fromkeys(arguments.metric)):
        kinds = list(map(metric_class, metrics))
        if repeated := [kind.name for kind in kinds if kinds.count(kind) > 1]:
            raise InputError(f"{repeated[0]} is asked for with two models; score with one at a time.")
        if arguments.bytes and "rouge" not in metrics:
            raise InputError("--bytes changes ROUGE alone, so add --metric rouge.")
        return read("oracle" in models or any(kind.needs_reference for kind in kinds)), metrics
    try:
        return read(need_references=True), ["rouge"]
    except NoSummaries as error:
        if "oracle" in models or arguments.bytes:
            raise
        print(
            f"The corpus has no summary column, so it is scored by {', '.join(WITHOUT_REFERENCES)}, which need none. "
            f"If one of its columns ({', '.join(error.found[:20])}) holds summaries, name it with --summary-column.",
            file=sys.stderr,
        )
    unusable.clear()
    return read(need_references=False), WITHOUT_REFERENCES


def _load(settings: EvalSettings, models: list[str], saved: list[str], metrics: list[str], device: str) -> _Loaded:
    systems = [load_system(name, settings, device) for name in models]
    lead = load_system("lead", replace(settings, block_trigrams=False))  # the usual baseline
    return _Loaded([*systems, *map(Saved, saved), lead], [load_metric(name, settings, device) for name in metrics])


def _all_records(
    job: Job[list[Article], tuple[list[list[Record]], int]], articles: list[Article], workers: int | None
) -> list[list[Record]]:
    """Summarize and score every article. The records are indexed [system][article]."""
    records: list[list[Record]] = [[] for _ in job.models.systems]
    foreign = 0
    with (
        tqdm(total=len(articles), unit=" articles", disable=None, leave=False) as progress,
        closing(shared(job, chunks(articles), workers)) as results,
    ):
        for chunk, (found, not_english) in results:
            for own, more in zip(records, found, strict=True):
                own += more
            foreign += not_english
            progress.update(len(chunk))
    if foreign:
        print(foreign_report(foreign), file=sys.stderr)
    return records


def _record(loaded: _Loaded, articles: list[Article]) -> tuple[list[list[Record]], int]:
    """Return a chunk's records, and how many of its articles have a text or reference that doesn't look English."""
    batch = Batch(articles)
    foreign = sum(
        NOT_ENGLISH in document.notices or not all(map(looks_english, article.references))
        for article, document in zip(articles, batch.documents, strict=True)
    )
    return batch.records(*loaded), foreign

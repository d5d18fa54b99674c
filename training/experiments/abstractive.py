"""Compare an abstractive model with wordcover and Lead, on every metric and on speed."""

from dataclasses import replace
from functools import partial
from statistics import fmean

from tqdm import tqdm

from summarizers.evaluation import tables
from summarizers.evaluation.metrics import METRICS
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import Column, Table
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems import load_system
from summarizers.evaluation.tables import OWN, Run
from summarizers.registry import DEFAULT_MODEL
from training.experiments import speed
from training.experiments.lab import Lab
from training.experiments.slow import remembered_outputs, remembered_scores, timed_outputs

SYSTEM = "hf:facebook/bart-large-cnn"
ARTICLES = {"quick": 20, "cpu": 200, "paper": 1000}


def abstractive(lab: Lab) -> dict[str, Table]:
    articles, load = lab.news.articles[: ARTICLES[lab.preset]], partial(load_system, settings=EvalSettings())
    lab.note(lab.news.folder, lab.news.hashes, len(articles))
    lab.note_checkpoint(DEFAULT_MODEL)
    made = {SYSTEM: remembered_outputs(SYSTEM, partial(load, SYSTEM), articles)}
    for name in (DEFAULT_MODEL, "lead"):
        system = load(name)
        timed_outputs(system, lab.news.articles[-1:])  # a first call is slow
        made[name] = timed_outputs(system, articles)

    metrics = [kind(device=lab.trials.device) for kind in METRICS.values()]
    records = {name: [Record.of(output) for output, _ in own] for name, own in made.items()}
    for name, own in records.items():
        for article, record in tqdm(list(zip(articles, own, strict=True)), name, disable=None, leave=False):
            for metric in metrics:
                record.scores.update(*remembered_scores(metric, replace(article, outputs={name: record.text})))

    run = Run(lab.news.title, OWN, articles, records)
    rows = [
        {"model": name, "articles": len(own), "ms": round(1000 * fmean(seconds for _, seconds in own), 2)}
        | {"cut": sum(output.words_read is not None for output, _ in own)}
        for name, own in made.items()
    ]
    columns = tables.MODEL | tables.ARTICLES | {"ms": Column("Time (ms)", 1), "cut": Column("Articles that it cut")}
    method = (
        f"The mean CPU time from an article's text to its summary, on one thread ({speed.processor()}), in float32, "
        "with the articles in batches. The abstractive model writes with its own published settings."
    )
    return {
        "scores": tables.scores([run], metrics),
        "against": tables.scores([run], metrics, DEFAULT_MODEL, DEFAULT_MODEL),
        "time": Table("Time", method, columns, rows),
    }

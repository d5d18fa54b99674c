"""Every model on every corpus, the comparisons that the papers make, and what each model costs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from summarizers import registry
from summarizers.cards import read_card
from summarizers.corpora.predictions import read_predictions
from summarizers.evaluation import tables
from summarizers.evaluation.metrics.rouge import ROUGE_NAMES
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.systems.base import Saved
from summarizers.evaluation.tables import OWN, TWO_OR_THREE, Run
from training.cache import file_hash
from training.experiments import speed
from training.experiments.lab import Jobs, Lab, news_parts, system_job

THREE = "3"


def main(lab: Lab) -> dict[str, Table]:
    three, own = lab.jobs(SentenceCounts(3)), lab.jobs(SentenceCounts())
    choosers = {name: job for name, job in own.items() if lab.models[name].chooses_length}
    lengths = {
        THREE: three,
        TWO_OR_THREE: lab.jobs(SentenceCounts(3, {"cnn": 2})),
        OWN: {**choosers, "lead": three["lead"], **_published_outputs(lab)},
    }
    news = lab.run(lab.news, lengths)
    runs = [*news.values(), *news_parts(news[THREE]), *map(lab.run_all_models, lab.domains)]
    return {"scores": tables.scores(runs), "pairs": _pairs(news), "models": _models(lab)}


def _published_outputs(lab: Lab) -> Jobs:
    """Other systems' summaries of the same articles, such as cnndm-outputs/pointer-generator.jsonl.gz."""
    jobs = {}
    for path in sorted(lab.data.glob("cnndm-outputs/[!.]*.jsonl*")):
        file, digest = read_predictions(path), file_hash(path)[:16]
        lab.note(path, [digest], len(lab.news.articles))
        lab.news.articles[:] = file.added_to(lab.news.articles, file.name)
        jobs[file.name] = system_job(Saved(file.name), digest, EvalSettings())
    return jobs


def _pairs(news: Mapping[str, Run]) -> Table:
    rows = [
        {"change": change, "model": model, "sentences": length, "against": base, "articles": len(records)}
        | tables.difference(records, news[THREE].records[base])
        for change, model, length, base in _comparisons(news[THREE])
        if (records := news[length].records.get(model)) and base in news[THREE].records
    ]
    columns = {"change": Column("What is added")} | tables.MODEL
    columns |= {"sentences": Column("Sentences asked"), "against": Column("Against")} | tables.ARTICLES
    columns |= {metric: Column(name, 2, True) for metric, name in ROUGE_NAMES.items()}
    method = "The paired difference in ROUGE F1 on CNN/DailyMail, against the other model at three sentences."
    return Table("What each addition gains", method, columns, rows)


def _comparisons(run: Run) -> Iterator[tuple[str, str, str, str]]:
    yield "Pretrained encoder", "lstm-pointer-bert", THREE, "lstm-pointer"
    for model in run.records:
        if model.endswith("-rl"):
            yield from (("Reinforcement learning", model, length, model.removesuffix("-rl")) for length in (OWN, THREE))
    yield "Attention penalty", "deepchannel", THREE, "deepchannel-nopenalty"


def _models(lab: Lab) -> Table:
    """Time every model, even if only some are scored again, since times from two machines don't compare."""
    texts = speed.sample(lab.news.articles)
    rows: list[Row] = []
    for name in registry.available():
        if "reference" not in (model := registry.load(name)).options:
            card = {"parameters": 0, "data": []} if name in registry.BASELINES else read_card(registry.SHIPPED / name)
            trained_on = sum(training_sizes(card).values())
            milliseconds = round(speed.median_milliseconds(model, texts), 2)
            rows.append({"model": name, "parameters": card["parameters"], "training": trained_on, "ms": milliseconds})
    columns = tables.MODEL | {"parameters": Column("Trained parameters"), "training": Column("Training articles")}
    method = (
        f"Time is the median from text to three sentences over {len(texts)} CNN/DailyMail articles, "
        f"in CPU time on one core ({speed.processor()})."
    )
    return Table("Size and speed", method, columns | {"ms": Column("Time (ms)", 1)}, rows)


def training_sizes(card: Mapping[str, Any]) -> Counter[str]:
    """Count a checkpoint's training articles by corpus, including those of its earlier stages.

    Every stage reads a corpus from its start, so the counts are merged by maximum, not summed.
    """
    sizes = Counter({corpus["corpus"]: corpus["train"] for corpus in card["data"]})
    for earlier in card.keys() & {"start", "pretraining"}:
        sizes |= training_sizes(card[earlier])
    return sizes

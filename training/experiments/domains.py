"""Zhong et al.'s Table 3 and Figure 1: the four architectures in each domain, and how the two decoders differ."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from summarizers.evaluation import repetition, tables
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.rouge import METRIC_NAMES, METRICS
from summarizers.evaluation.tables import Run
from training.experiments import claims, seeds
from training.experiments.claims import ROUGE1, Claim, Measure, by_rouge, judge
from training.experiments.contest import ZHONG, Contest, at, joined
from training.experiments.designs import ARCHITECTURES, POINTERS, SEQLABS, in_domain, on_news
from training.experiments.lab import Lab

_BASELINES = ("lead", "oracle")
_ARTICLES_AT_SIX = 1000

_ON_NEWS = [
    Claim("lead", "On CNN/DailyMail the four architectures beat Lead", ARCHITECTURES, ["lead"]),
    Claim("pointer-news", "On CNN/DailyMail the pointer beats SeqLab", POINTERS, SEQLABS),
]
_ACROSS = [
    Claim("pointer", "Across domains the pointer beats SeqLab", POINTERS, SEQLABS),
    Claim("transformer", "Across domains, with SeqLab, the Transformer beats the LSTM", SEQLABS[1:], SEQLABS[:1]),
]
_GROWS = Claim("pos-bias", "The pointer's edge is larger in the domains of higher PosBias", POINTERS, SEQLABS)
_AT_SIX = {
    Measure("REP-3, in percent", lambda record: 100 * record.repetition[2]): partial(
        Claim, "repetition", "At six sentences the pointer repeats itself less than SeqLab"
    ),
    Measure("Words: first pick less sixth", lambda record: record.lengths[0] - record.lengths[-1]): partial(
        Claim, "length", "The pointer's picks shorten more than SeqLab's"
    ),
}


def domains(lab: Lab) -> dict[str, Table]:
    contests = [Contest(lab, {model: on_news(lab, model) for model in ARCHITECTURES})]
    runs = [contests[0].run(lab.news, ZHONG, _BASELINES)]
    for corpus in (corpus for corpus in lab.domains if corpus.can_train):
        contests.append(Contest(lab, {model: in_domain(lab, model, corpus) for model in ARCHITECTURES}))
        runs.append(contests[-1].run(corpus, at(corpus.sentences), _BASELINES))
    edges, spread = _edges(runs), seeds.spread(lab)
    verdicts = [*by_rouge(_ON_NEWS, runs[:1], spread), *by_rouge(_ACROSS, runs, spread)]
    verdicts.append(judge(_GROWS, ROUGE1.name, list(map(ROUGE1.values, runs)), spread, _halves(edges.rows)))
    return {
        "claims": claims.table(verdicts + _at_six(lab)),
        "scores": joined([contest.scores([run]) for contest, run in zip(contests, runs, strict=True)]),
        "edges": edges,
        "training": joined([contest.training() for contest in contests]),
    }


def _edges(runs: Sequence[Run]) -> Table:
    """Figure 1b."""

    def mean(run: Run, models: Sequence[str]) -> np.ndarray:
        return np.mean([[record.rouge for record in run.records[model]] for model in models], 0)

    rows = [
        {key: corpus[key] for key in ("corpus", "articles", "sentences", "pos_bias")}
        | tables.estimates(METRICS, mean(run, POINTERS) - mean(run, SEQLABS))
        for run, corpus in zip(runs, tables.corpora(runs).rows, strict=True)
    ]
    columns = {"corpus": Column("Corpus")} | tables.ARTICLES | {"pos_bias": Column("PosBias", 2)}
    columns |= {metric: Column(name, 2, True) for metric, name in METRIC_NAMES.items()}
    method = (
        "The two pointers' mean ROUGE less the two SeqLabs', paired by article. Each was trained in the domain that it "
        "is tested on. A higher PosBias means that the best sentence is more evenly spread."
    )
    return Table("The pointer's edge over SeqLab", method, columns, rows)


def _halves(corpora: Sequence[Row]) -> list[float]:
    """Shares that take the mean of the half with the lower PosBias from the mean of the half with the higher."""
    ranks = np.argsort(np.argsort([corpus["pos_bias"] for corpus in corpora]))
    return list(np.sign(ranks - ranks.mean()) / (len(ranks) // 2))


def _at_six(lab: Lab) -> list[Row]:
    """Figures 1a and 1c, over every seed's run."""
    count = repetition.SENTENCES
    (run,) = seeds.reruns(lab, ARCHITECTURES, on_news).runs(lab.news, at(count), (), _ARTICLES_AT_SIX)
    first: Sequence[Record] = next(iter(run.records.values()))
    if not any(keep := [record.sentences >= count for record in first]):
        return []
    pointers, seqlabs = ([label for model in models for label in seeds.labels(model)] for models in (POINTERS, SEQLABS))
    found = {measure: [measure.values(run.where(keep, run.corpus))] for measure in _AT_SIX}
    return [
        judge(claim(pointers, seqlabs), measure.name, found[measure], seeds.widest(ARCHITECTURES, found[measure]))
        for measure, claim in _AT_SIX.items()
    ]

"""Zhong et al.'s Table 3 and Figure 1: the four architectures in each domain, and how the two decoders differ."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from summarizers.evaluation import tables
from summarizers.evaluation.metrics import repetition
from summarizers.evaluation.metrics.rouge import ROUGE_KEYS, ROUGE_NAMES
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.tables import Run
from training.experiments import claims, seeds
from training.experiments.claims import REP3, ROUGE1, Claim, Measure, by_rouge, judge
from training.experiments.comparison import Comparison, at, joined, zhong_lengths
from training.experiments.designs import ARCHITECTURES, POINTERS, SEQLABS, in_domain, on_news, with_paper_loss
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
_POS_BIAS_CLAIM = Claim(
    "pos-bias", "The pointer gains more over SeqLab in domains of higher PosBias", POINTERS, SEQLABS
)
_ONE_SENTENCE = Claim("one", "Where one sentence is extracted, the pointer beats SeqLab", POINTERS, SEQLABS)
_SHORTENING = Measure("Words: first pick less sixth", lambda record: record.lengths[0] - record.lengths[-1])


def domains(lab: Lab) -> dict[str, Table]:
    comparisons = [Comparison(lab, {model: on_news(lab, model) for model in ARCHITECTURES})]
    runs = [comparisons[0].run(lab.news, zhong_lengths(lab), _BASELINES)]
    corpora = [corpus for corpus in lab.domains if corpus.can_train]
    for corpus in corpora:
        comparisons.append(Comparison(lab, {model: in_domain(lab, model, corpus) for model in ARCHITECTURES}))
        runs.append(comparisons[-1].run(corpus, at(corpus.sentences), _BASELINES))
    edges, spread = _edges(runs), seeds.spread(lab)
    verdicts = [*by_rouge(_ON_NEWS, runs[:1], spread), *_paper_loss_verdicts(lab)]
    if short := [corpus for corpus in corpora if corpus.sentences == 1]:
        # With fewer articles the seed matters more. These domains are the cheapest in which to see how much.
        reruns = [seeds.reruns(lab, ARCHITECTURES, partial(in_domain, corpus=one)).run(one, at(1)) for one in short]
        spread = max(spread, seeds.widest(ARCHITECTURES, list(map(ROUGE1.values, reruns))))
        verdicts += by_rouge([_ONE_SENTENCE], [run for run in runs if run.sentences == "1"], spread)
    verdicts += by_rouge(_ACROSS, runs, spread)
    verdicts.append(judge(_POS_BIAS_CLAIM, ROUGE1.name, list(map(ROUGE1.values, runs)), spread, _halves(edges.rows)))
    return {
        "claims": claims.table(verdicts),
        "scores": joined([comparison.scores([run]) for comparison, run in zip(comparisons, runs, strict=True)]),
        "edges": edges,
        "training": joined([comparison.training() for comparison in comparisons]),
    }


def _edges(runs: Sequence[Run]) -> Table:
    """Tabulate the pointers' gain over the SeqLabs in each domain, with its PosBias (Figure 1b)."""

    def mean(run: Run, models: Sequence[str]) -> np.ndarray:
        return np.mean([tables.values(run.records[model], ROUGE_KEYS) for model in models], 0)

    rows = [
        {key: corpus[key] for key in ("corpus", "articles", "sentences", "pos_bias")}
        | tables.estimates(ROUGE_KEYS, mean(run, POINTERS) - mean(run, SEQLABS))
        for run, corpus in zip(runs, tables.corpora(runs).rows, strict=True)
    ]
    columns = {"corpus": Column("Corpus")} | tables.ARTICLES | {"pos_bias": Column("PosBias", 2)}
    columns |= {metric: Column(name, 2, True) for metric, name in ROUGE_NAMES.items()}
    method = (
        "The two pointers' mean ROUGE less the two SeqLabs', paired by article. Each was trained in the domain that it "
        "is tested on. A higher PosBias means that the best sentence is more evenly spread."
    )
    return Table("The pointer's edge over SeqLab", method, columns, rows)


def _halves(corpora: Sequence[Row]) -> list[float]:
    """Return corpus weights that give the mean of the higher-PosBias half minus the mean of the lower half."""
    ranks = np.argsort(np.argsort([corpus["pos_bias"] for corpus in corpora]))
    return list(np.sign(ranks - ranks.mean()) / (len(ranks) // 2))


def _paper_loss_verdicts(lab: Lab) -> list[Row]:
    """Judge lstm-pointer against Lead and lstm-seqlab, over all seeds, with only the paper's loss.

    A ROUGE term in the loss would teach SeqLab, too, to avoid repeats.
    """
    pair = POINTERS[0], SEQLABS[0]
    comparison, (pointers, seqlabs) = seeds.reruns(lab, pair, with_paper_loss), map(seeds.labels, pair)

    def verdict(key: str, text: str, below: Sequence[str], measure: Measure, run: Run) -> Row:
        values = [measure.values(run)]
        return judge(Claim(key, text, pointers, below), measure.name, values, seeds.widest(pair, values))

    run = comparison.run(lab.news, zhong_lengths(lab))
    found = [
        verdict("plain-lead", "With the paper's loss alone, lstm-pointer beats Lead", ["lead"], ROUGE1, run),
        verdict("plain-pointer", "Trained with the paper's loss, the pointer beats SeqLab", seqlabs, ROUGE1, run),
    ]
    (run,) = comparison.runs(lab.news, at(repetition.SENTENCES), most=_ARTICLES_AT_SIX)  # Figures 1a and 1c
    if any(keep := [record.sentences >= repetition.SENTENCES for record in run.records["lead"]]):
        run = run.where(keep, run.corpus)
        found += [
            verdict(
                "repetition",
                "Trained with the paper's loss, the pointer repeats itself less than SeqLab at six sentences",
                seqlabs,
                REP3,
                run,
            ),
            verdict(
                "length",
                "Trained with the paper's loss, the pointer's picks shorten more than SeqLab's from first to sixth",
                seqlabs,
                _SHORTENING,
                run,
            ),
        ]
    return found

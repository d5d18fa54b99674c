"""Shi et al.'s experiments on DeepChannel. lstm-seqlab stands for their SummaRuNNer, which also labels sentences."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from summarizers import InputError, registry
from summarizers.evaluation import tables
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.results import Column, Table
from summarizers.evaluation.settings import EvalSettings
from training.experiments import claims, seeds
from training.experiments.claims import REP3, ROUGE1, Claim, by_rouge, judge
from training.experiments.contest import Contest, at
from training.experiments.designs import articles_in, on_so_many, plainly
from training.experiments.lab import Lab

CHANNEL, LABELLER = "deepchannel", "lstm-seqlab"
_MODELS = (CHANNEL, LABELLER, "lstm-pointer", "wordcover")
_LARGEST = {"quick": 1000, "cpu": 28_711, "paper": 28_711}  # a tenth of CNN/DailyMail
_ALPHAS = (0, 0.001, 0.01, 0.1)
_HEATMAPS = 500  # articles
_ATTENTION = {"penalty": Column("Equation 5", 2), "least": Column("Least share, in percent", 2)}
_BYTES = (75, 275)


def _sizes(lab: Lab) -> tuple[int, int, int]:
    most = articles_in(lab.news, _LARGEST[lab.preset])
    if most < 3:
        raise InputError(f"{lab.news.folder} has too few training articles to compare three sizes.")
    return max(1, most // 100), max(2, most // 10), most


def data_efficiency(lab: Lab) -> dict[str, Table]:
    """Table 4."""
    sizes = _sizes(lab)
    names = {model: [f"{model}, {size:,} articles" for size in sizes] for model in _MODELS}
    trials = {name: on_so_many(lab, m, size) for m in _MODELS for name, size in zip(names[m], sizes, strict=True)}
    contest, ours, theirs = Contest(lab, trials), names[CHANNEL], names[LABELLER]
    run = contest.run(lab.news, at(3))
    claimed = [
        Claim("lead", f"On {sizes[2]:,} articles DeepChannel beats Lead", ours[2:], ["lead"]),
        Claim("tenth", f"On {sizes[2]:,} articles it beats a sentence labeller", ours[2:], theirs[2:]),
        Claim("hundredth", f"On {sizes[1]:,} articles it beats a sentence labeller", ours[1:2], theirs[1:2]),
    ]
    pair = [CHANNEL, LABELLER]
    reruns = seeds.reruns(lab, pair, plainly).run(lab.news, at(3))
    verdicts = by_rouge(claimed, [run], seeds.widest(pair, [ROUGE1.values(reruns)]))
    claim = Claim("redundancy", "Its greedy extraction repeats itself less than the labeller", ours[2:], theirs[2:])
    verdicts.append(judge(claim, REP3.name, [REP3.values(run)], seeds.widest(pair, [REP3.values(reruns)])))
    return {"claims": claims.table(verdicts), "scores": contest.scores([run]), "training": contest.training()}


def out_of_domain(lab: Lab) -> dict[str, Table]:
    """Table 3. Below the paper's size, the models are data-efficiency's largest."""
    contest = Contest(
        lab, {m: plainly(lab, m) if lab.preset == "paper" else on_so_many(lab, m, _sizes(lab)[2]) for m in _MODELS}
    )
    recalls = {
        f"recall{limit}": EvalSettings(SentenceCounts(3), byte_limit=limit, mean_of_references=True) for limit in _BYTES
    }
    runs = [contest.runs(corpus, {**at(corpus.sentences), **recalls}) for corpus in lab.domains]
    reruns = seeds.reruns(lab, [CHANNEL, LABELLER], plainly)
    others = [reruns.runs(corpus, recalls) for corpus in lab.domains]

    found, verdicts = {"scores": contest.scores([own[0] for own in runs])}, []
    for place, (key, limit) in enumerate(zip(recalls, _BYTES, strict=True)):
        limited = [replace(own[place + 1], sentences="3") for own in runs]
        method = (
            f"Stemmed ROUGE recall with summary and reference cut to {limit} bytes, from 0 to 100, averaged over an "
            "article's references. The difference from Lead is paired."
        )
        found[key] = replace(contest.scores(limited), title=f"Recall at {limit} bytes", method=method)
        claim = Claim(
            key, f"Out of domain, at {limit} bytes, DeepChannel beats a sentence labeller", [CHANNEL], [LABELLER]
        )
        spread = seeds.widest([CHANNEL, LABELLER], [ROUGE1.values(own[place]) for own in others])
        verdicts.append(judge(claim, "ROUGE-1 recall", list(map(ROUGE1.values, limited)), spread))
    return {"claims": claims.table(verdicts), **found, "training": contest.training()}


def penalty(lab: Lab) -> dict[str, Table]:
    """Table 6, and Figures 3 and 4 over many articles."""
    contest = Contest(lab, {f"α={alpha}": plainly(lab, CHANNEL, penalty=alpha) for alpha in _ALPHAS})
    none, chosen, _, most = contest.folders
    run = contest.run(lab.news, at(3))
    claimed = [
        Claim("helps", "The penalty at 0.001 raises the score", [chosen], [none]),
        Claim("too-much", "At 0.1 it does worse than at 0.001", [chosen], [most]),
    ]
    verdicts = by_rouge(claimed, [run], seeds.plain_spread(lab, [CHANNEL], at(3)))

    weighed = {label: _weighed(lab, folder) for label, folder in contest.folders.items()}
    reruns = {label: _weighed(lab, folder) for label, folder in seeds.reruns(lab, [CHANNEL], plainly).folders.items()}
    for claim in (
        Claim("penalty", "At 0.001 attention is sharper and more evenly shared than without it", [none], [chosen]),
        Claim("least", "At 0.001 the least attended summary sentence gets more attention", [chosen], [none]),
    ):
        column = list(_ATTENTION).index(claim.key)
        values, others = (
            {label: rows[:, column].tolist() for label, rows in each.items()} for each in (weighed, reruns)
        )
        verdicts.append(judge(claim, _ATTENTION[claim.key].label, [values], seeds.widest([CHANNEL], [others])))
    rows = [
        {"model": label, "articles": len(own)} | tables.estimates(_ATTENTION, own) for label, own in weighed.items()
    ]
    method = (
        "Attention from each article to its reference summary. Equation 5 is lower when it is sharp and shared evenly. "
        "The least share is that of the summary sentence that gets least."
    )
    return {
        "claims": claims.table(verdicts),
        "scores": contest.scores([run]),
        "attention": Table("The attention", method, tables.MODEL | tables.ARTICLES | _ATTENTION, rows),
        "training": contest.training(),
    }


def _weighed(lab: Lab, folder: Path) -> np.ndarray:
    """(article, column of _ATTENTION)."""
    model = registry.load(folder, lab.trials.device)
    articles = lab.news.articles[: 50 if lab.preset == "quick" else _HEATMAPS]
    found = (model.salience(article.text, article.references[0]) for article in articles)
    return np.array([(salience.penalty, 100 * salience.shares.min()) for salience in found])

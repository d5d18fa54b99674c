"""Shi et al.'s experiments: DeepChannel with its paper's loss, against SummaRuNNer, Refresh and two controls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from summarizers import InputError, checkpoint, registry
from summarizers.corpora.corpus import Article
from summarizers.evaluation import tables
from summarizers.evaluation.metrics.rouge import Rouge, rouge
from summarizers.evaluation.results import Column, Row, Table, checkpoint_hash
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.tables import Run
from summarizers.text.document import Document, summary_tokens
from summarizers.text.tokens import words
from summarizers.text.vocabulary import UNKNOWN, Vocabulary
from training.experiments import claims, seeds
from training.experiments.claims import REP3, ROUGE1, Claim, Measure, Values, judge
from training.experiments.comparison import Comparison, at
from training.experiments.controls import RANDOM, UNTRAINED, controls
from training.experiments.corpora import HeldOut
from training.experiments.designs import training_size, with_train_size
from training.experiments.lab import Lab
from training.experiments.trials import Trial

CHANNEL = "deepchannel"
RIVALS = {"summarunner": "SummaRuNNer", "refresh": "Refresh"}
_MODELS = (CHANNEL, *RIVALS)
_AUTHORS = "deepchannel, the authors' recipe"
_HUNDREDTH, _TENTH = 2871, 28_711  # of CNN/DailyMail's training split
# The cpu preset's network is narrower here than the shipped one, and is validated and tested on fewer articles.
_SMALL = {"size": 64, "batch_size": 8, "valid_limit": 200, "validations": 2}
_TEST_ARTICLES, _DOMAIN_ARTICLES = 1000, 50
# Three epochs of the authors' ten, at four articles a step, take about an hour on a CPU.
_SHORT_TRIAL = {"epochs": 3.0, "validations": 3, "valid_limit": 200, "halve_after": 1.0}
_SHORT_TRIAL |= {"batch_size": 4, "learning_rate": 3e-5}
_ALPHAS = (0, 0.001, 0.01, 0.1)
_ATTENTION_ARTICLES = 300  # articles
_ATTENTION = {"penalty": Column("Equation 5", 2), "least": Column("Least share, in percent", 2)}
# The authors' network weighs every pair of sentences, which takes a CPU minutes for each meeting transcript.
_LONGEST_ARTICLES = 6000  # the most words in a domain's median article, except at the paper preset
_BYTES = (75, 275)


class AuthorsRouge(Rouge):
    """ROUGE on text rebuilt from vocabulary ids, in which all numbers match each other, and so do all rare words."""

    def __init__(self, settings: EvalSettings, folder: Path) -> None:
        """`folder` is the checkpoint whose vocabulary says which words are rare."""
        super().__init__(settings)
        self._vocabulary, self._identity = checkpoint.load_network(folder).vocabulary, checkpoint_hash(folder)

    @property
    def signature(self) -> str:
        return f"{super().signature}|vocabulary:{self._identity}"

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        references = [rebuilt(reference, self._vocabulary) for reference in article.references]
        return [rouge(rebuilt(summary, self._vocabulary), references) for summary in summaries]


def rebuilt(text: str, vocabulary: Vocabulary) -> str:
    def kept(word: str) -> str:
        return "0" if word[0].isdigit() else "unk" if vocabulary.encode([word]) == [UNKNOWN] else word

    return "".join(" ".join(map(kept, words(tokens))) + "\n" for tokens in summary_tokens(text))


def _hundredth(lab: Lab) -> int:
    """The number of training articles on which the verdicts rest."""
    size = training_size(lab.news, 1000 if lab.preset == "quick" else _HUNDREDTH)
    if size < 2:
        raise InputError(f"{lab.news.folder} has too few training articles to compare two sizes.")
    return size


def _trial(lab: Lab, model: str, size: int | None = None, **variable: object) -> Trial:
    """Return a trial on `size` articles: by default a hundredth of the corpus, or all of it at the paper preset."""
    if lab.preset == "paper":
        return Trial(model, lab.news.folder, {}, {"train_limit": size, **variable})
    trial = with_train_size(lab, model, size or _hundredth(lab))
    small = _SMALL if lab.preset == "cpu" else {}
    return replace(trial, setup=trial.setup | small, variable=trial.variable | variable)


def _authors_trial(lab: Lab) -> Trial | None:
    """Return a short trial of the authors' recipe, if --set names the GloVe file that it needs.

    The paper preset gets None, since it already uses that recipe.
    """
    if lab.preset == "paper" or not lab.trials.overrides.get("glove"):
        return None
    shorter = {"epochs": 1.0, "validations": 1, "valid_limit": 30} if lab.preset == "quick" else {}
    return Trial(CHANNEL, lab.news.folder, _SHORT_TRIAL | shorter, {"train_limit": _hundredth(lab)}, preset="paper")


def _comparison(lab: Lab, trials: Mapping[str, Trial], judged: str) -> tuple[Comparison, Run]:
    """Return the comparison of the trials, with the controls for trial `judged`, and its run on CNN/DailyMail."""
    comparison = Comparison(lab, trials, controls(lab, trials[judged]))
    return comparison, comparison.runs(lab.news, at(3), most=_TEST_ARTICLES)[0]


def _verdict(
    claim: Claim, measure: str, corpora: Sequence[Values], news: Run, model: str, spread: Callable[[], float]
) -> Row:
    """Judge the claim if the model beats the controls on news. Only then is the costly seed spread measured."""
    if claims.beats(model, [RANDOM, UNTRAINED], ROUGE1.values(news)):
        return judge(claim, measure, corpora, spread())
    return claims.not_tested(claim, measure, corpora)


def _news_spread(lab: Lab, models: Sequence[str], measure: Measure) -> float:
    (run,) = seeds.reruns(lab, models, _trial).runs(lab.news, at(3), most=_TEST_ARTICLES)
    return seeds.widest(models, [measure.values(run)])


def data_efficiency(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 4. Only the paper preset also trains on a tenth of the corpus."""
    hundredth = _hundredth(lab)
    sizes = {"hundredth": hundredth} | ({"tenth": training_size(lab.news, _TENTH)} if lab.preset == "paper" else {})

    def label(model: str, size: int) -> str:
        return f"{model}, {size:,} articles"

    trials = {
        label(m, size): _trial(lab, m, size) for m in _MODELS for size in (max(1, hundredth // 10), *sizes.values())
    }
    authors = _authors_trial(lab)
    judged = _AUTHORS if authors else label(CHANNEL, hundredth)
    comparison, run = _comparison(lab, trials | ({_AUTHORS: authors} if authors else {}), judged)

    def verdict(key: str, text: str, ours: str, theirs: str, measure: Measure = ROUGE1) -> Row:
        claim, values = Claim(key, text, [ours], [theirs]), [measure.values(run)]
        return _verdict(claim, measure.name, values, run, ours, lambda: _news_spread(lab, _MODELS, measure))

    verdicts = []
    for key, size in sizes.items():
        ours, subject = judged if key == "hundredth" else label(CHANNEL, size), f"On {size:,} articles DeepChannel"
        verdicts += [verdict(f"{key}-{m}", f"{subject} beats {RIVALS[m]}", ours, label(m, size)) for m in RIVALS]
        if key == "tenth":
            verdicts.append(verdict("tenth-lead", f"{subject} beats Lead", ours, "lead"))
    text = "DeepChannel's greedy extraction repeats itself less than SummaRuNNer"
    verdicts.append(verdict("redundancy", text, judged, label("summarunner", hundredth), REP3))

    found = {"claims": claims.table(verdicts), "scores": comparison.scores([run])}
    if authors or lab.preset == "paper":
        found["authors-scores"] = _authors_scores(comparison, lab, comparison.folders[judged])
    return found | {"training": comparison.training()}


def _authors_scores(comparison: Comparison, lab: Lab, folder: Path) -> Table:
    scorer = AuthorsRouge(EvalSettings(), folder)
    table = comparison.scores(comparison.runs(lab.news, at(3), most=_TEST_ARTICLES, scorer=scorer))
    method = (
        "ROUGE F1 on text in which all numbers are one word, and so are all words outside DeepChannel's vocabulary."
    )
    return replace(table, title="With the authors' scorer", method=method)


def _median_words(corpus: HeldOut) -> float:
    return float(np.median([len(article.text.split()) for article in corpus.articles]))


def out_of_domain(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 3. Except at the paper preset, it uses the models that data-efficiency's verdicts rest on."""
    trials = {model: _trial(lab, model) for model in _MODELS}
    comparison, news = _comparison(lab, trials | {CHANNEL: _authors_trial(lab) or trials[CHANNEL]}, CHANNEL)
    domains = [each for each in lab.domains if lab.preset == "paper" or _median_words(each) <= _LONGEST_ARTICLES]
    recalls = {
        f"recall{limit}": EvalSettings(SentenceCounts(3), byte_limit=limit, mean_of_references=True) for limit in _BYTES
    }
    runs = [comparison.runs(each, {**at(each.sentences), **recalls}, most=_DOMAIN_ARTICLES) for each in domains]

    @cache
    def spread(key: str) -> float:
        reruns = seeds.reruns(lab, _MODELS, _trial)
        others = [reruns.runs(each, {key: recalls[key]}, most=_DOMAIN_ARTICLES)[0] for each in domains]
        return seeds.widest(_MODELS, list(map(ROUGE1.values, others)))

    found, verdicts = {"scores": comparison.scores([own[0] for own in runs])}, []
    for place, (key, limit) in enumerate(zip(recalls, _BYTES, strict=True)):
        limited = [replace(own[place + 1], sentences="3") for own in runs]
        method = (
            f"Stemmed ROUGE recall with summary and reference cut to {limit} bytes, from 0 to 100, averaged over an "
            "article's references. The difference from Lead is paired."
        )
        found[key] = replace(comparison.scores(limited), title=f"Recall at {limit} bytes", method=method)
        values = list(map(ROUGE1.values, limited))
        for rival, title in RIVALS.items():
            text = f"Out of domain, at {limit} bytes, DeepChannel beats {title}"
            claim = Claim(f"{key}-{rival}", text, [CHANNEL], [rival])
            verdicts.append(_verdict(claim, "ROUGE-1 recall", values, news, CHANNEL, partial(spread, key)))
    return {"claims": claims.table(verdicts), **found, "training": comparison.training()}


def penalty(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 6, and measure what Figures 3 and 4 show over many articles."""
    trials = {f"α={alpha}": _trial(lab, CHANNEL, penalty=alpha) for alpha in _ALPHAS}
    none, chosen, _, most = trials
    comparison, run = _comparison(lab, trials, chosen)
    verdicts = [
        _verdict(claim, ROUGE1.name, [ROUGE1.values(run)], run, chosen, partial(_news_spread, lab, [CHANNEL], ROUGE1))
        for claim in (
            Claim("helps", "An attention penalty of 0.001 raises DeepChannel's score", [chosen], [none]),
            Claim("too-much", "DeepChannel scores lower with a penalty of 0.1 than of 0.001", [chosen], [most]),
        )
    ]

    weigh = cache(partial(_attention_stats, lab))

    def values(folders: Mapping[str, Path], key: str) -> Values:
        return {label: weigh(folder)[:, list(_ATTENTION).index(key)].tolist() for label, folder in folders.items()}

    def spread(key: str) -> float:
        return seeds.widest([CHANNEL], [values(seeds.reruns(lab, [CHANNEL], _trial).folders, key)])

    for claim in (
        Claim("penalty", "A penalty of 0.001 makes attention sharper and more evenly shared", [none], [chosen]),
        Claim("least", "A penalty of 0.001 gives the least attended summary sentence more attention", [chosen], [none]),
    ):
        measure, found = _ATTENTION[claim.key].label, [values(comparison.folders, claim.key)]
        verdicts.append(_verdict(claim, measure, found, run, chosen, partial(spread, claim.key)))
    rows = [
        {"model": label, "articles": len(weigh(folder))} | tables.estimates(_ATTENTION, weigh(folder))
        for label, folder in comparison.folders.items()
    ]
    method = (
        "Attention from each article to its reference summary. Equation 5 is lower when it is sharp and shared evenly. "
        "The least share is that of the summary sentence that gets least."
    )
    return {
        "claims": claims.table(verdicts),
        "scores": comparison.scores([run]),
        "attention": Table("The attention", method, tables.MODEL | tables.ARTICLES | _ATTENTION, rows),
        "training": comparison.training(),
    }


def _attention_stats(lab: Lab, folder: Path) -> np.ndarray:
    """Return the checkpoint's attention statistics, as (article, column of _ATTENTION)."""
    model = registry.load(folder, lab.trials.device)
    articles = lab.news.articles[: 50 if lab.preset == "quick" else _ATTENTION_ARTICLES]
    found = (model.salience(article.text, article.references[0]) for article in articles)
    return np.array([(salience.penalty, 100 * salience.shares.min()) for salience in found])

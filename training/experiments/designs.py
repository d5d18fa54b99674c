"""How the experiments train each model below the papers' size. The paper preset keeps the papers' settings.

On so few articles, Zhong et al.'s loss alone leaves a model at or under Lead, and the less it trains the better it
scores. So their architectures keep the shipped recipes' ROUGE term, unless the loss is part of the claim.
"""

import math
from dataclasses import replace

from training.data.dataset import Corpus, TrainingData
from training.experiments.corpora import HeldOut
from training.experiments.lab import Lab
from training.experiments.trials import Trial
from training.presets import Values
from training.recipes import recipe_for
from training.settings import Settings

ENCODERS = ("lstm", "transformer")
SEQLABS, POINTERS = ([f"{encoder}-{decoder}" for encoder in ENCODERS] for decoder in ("seqlab", "pointer"))
ARCHITECTURES = [*SEQLABS, *POINTERS]

TEST_ARTICLES = {"quick": 50, "cpu": 3000, "paper": None}
_QUICK: Values = {"train_limit": 200, "valid_limit": 30, "epochs": 1.0, "pretrain_epochs": 1.0, "validations": 1}
_NEWS: Values = {"train_limit": 8000, "valid_limit": 1000, "max_sentences": 40, "positions": 40}
_NEWS |= {"epochs": 2.0, "validations": 2}
_PAPERS_LOSS: Values = {"rouge_weight": 0.0, "ranking_weight": 0.0, "contrast": 1.0}
_PAPERS_LOSS |= {"covered_weight": 0.0, "alignment_weight": 0.0, "penalty": 0.001}
_CHANNEL: Values = {"embedding_size": 64, "word_means": False}  # the same word vectors as the others
_BERT: Values = {"keep_words": False, "similarities": False, "bert_context": "article"}
# RL trains the whole pointer at about the paper's rate. The new stop action starts untrained, so its rate is higher.
_REINFORCED: Values = {"sees_repeats": False, "inherited_rate": 0.02}
# Other domains have few articles, and some have long ones.
_DOMAIN: Values = {"max_sentences": 100, "positions": 100, "batch_size": 8, "embedding_rate": 1.0, "validations": 3}
_DOMAIN_ARTICLES, _MOST_DOMAIN_EPOCHS = 2400, 8  # _DOMAIN_ARTICLES is summed over all epochs


def on_news(lab: Lab, model: str, **variable: object) -> Trial:
    return Trial(model, lab.news.folder, _setup(lab, model), variable)


def with_paper_loss(lab: Lab, model: str, **variable: object) -> Trial:
    """Return a trial on CNN/DailyMail that uses only the loss in the model's paper."""
    start = with_paper_loss(lab, model.removesuffix("-rl"), **variable) if model.endswith("-rl") else None
    return Trial(model, lab.news.folder, _setup(lab, model, _PAPERS_LOSS), variable, start)


def in_domain(lab: Lab, model: str, corpus: HeldOut, **variable: object) -> Trial:
    more = _DOMAIN
    if lab.preset == "cpu":
        size = training_size(corpus, _NEWS["train_limit"])
        more = more | {"epochs": min(_MOST_DOMAIN_EPOCHS, max(_NEWS["epochs"], math.ceil(_DOMAIN_ARTICLES / size)))}
    return Trial(model, corpus.folder, _setup(lab, model, more), {"valid_sentences": corpus.sentences, **variable})


def with_train_size(lab: Lab, model: str, articles: int) -> Trial:
    """Return a trial on that many articles. Fewer get more epochs, for enough steps; validation picks the best."""
    trial = with_paper_loss(lab, model, train_limit=articles)
    amount = {"epochs": max(1.0, round(2 * math.sqrt(2871 / articles)))} if lab.preset == "cpu" else {}
    return replace(trial, setup=trial.setup | amount)


def training_size(corpus: HeldOut, most: int) -> int:
    """Return how many of the corpus's articles there are to train on, up to `most`."""
    return len(TrainingData([Corpus.at(corpus.folder)], most, 1))


def _setup(lab: Lab, model: str, more: Values | None = None) -> Values:
    if lab.preset == "paper":
        return {}
    values = _NEWS | (_CHANNEL if model == "deepchannel" else {})
    if model.endswith("-rl"):
        values |= _REINFORCED
    elif model.endswith("-transfer"):
        values |= {"pretrain_epochs": 1.0}
    elif model.endswith("-bert"):
        without = recipe_for(model.removesuffix("-bert")).presets[lab.preset]
        values |= _BERT | {"learning_rate": without.get("learning_rate", Settings.learning_rate)}
    return values | (more or {}) | (_QUICK if lab.preset == "quick" else {})

"""Each preset's differences from the defaults of the settings and of the network's config.

quick proves the path in about a minute; cpu makes the shipped checkpoints; paper has the papers' sizes, for a GPU.
"""

from typing import Any

Values = dict[str, Any]
Presets = dict[str, Values]

_QUICK: Values = {"train_limit": 1500, "valid_limit": 100, "epochs": 1.0, "validations": 2, "word2vec_epochs": 2}
# Both papers use plain Adam at a fixed rate, on the corpus as it is, and fine-tune their word vectors.
_PAPER: Values = {"warm_up": 0.0, "final_rate": 1.0, "weight_decay": 0.0, "averaging": 0.0}
_PAPER |= {"reweight": 0.0, "embedding_rate": 1.0}


def _presets(cpu: Values, paper: Values) -> Presets:
    return {"quick": cpu | _QUICK, "cpu": cpu, "paper": paper}


def extractor(encoder: str, decoder: str) -> Presets:
    cpu: Values = {"rouge_weight": 150.0, "epochs": 2.0, "validations": 4}
    paper = _PAPER | {"vocabulary_size": 30_000, "embedding_size": 128, "filters": 100, "size": 2 * 512}
    paper |= {"learning_rate": 1e-4, "epochs": 10.0, "validations": 30}
    if encoder == "transformer":
        cpu |= {"layers": 2, "learning_rate": 1e-3}
        paper |= {"size": 512, "heads": 8, "feed_forward": 2048, "layers": 4 if decoder == "pointer" else 12}
    return _presets(cpu, paper)


def with_bert(base: Presets) -> Presets:
    """The small ones go on from the model without BERT, since the encoder is slow and they can afford few articles."""
    cpu = base["cpu"] | {"bert": "sentence-transformers/all-MiniLM-L6-v2", "bert_depth": 4, "bert_unit": "sentences"}
    cpu |= {"bert_context": "sentence", "keep_words": True, "similarities": True}
    cpu |= {"train_limit": 6000, "max_sentences": 40}
    cpu |= {"learning_rate": 3e-3, "inherited_rate": 0.1, "epochs": 3.0, "validations": 2}
    presets = _presets(cpu, base["paper"] | {"embedding_rate": 0.0})
    return presets | {"quick": presets["quick"] | {"train_limit": 200, "valid_limit": 30}}


def reinforced(base: Presets) -> Presets:
    """The network is the supervised pointer's. The small ones train only its new layers, which need few articles."""
    small: Values = {"most_picks": 6, "sees_repeats": True, "rollouts": 4, "inherited_rate": 0.0}
    small |= {"learning_rate": 0.01, "validations": 2}
    amount = {"epochs": 2.0} if "bert" in base["cpu"] else {"train_limit": 16_000, "epochs": 1.0}
    return {
        "quick": base["quick"] | small,
        "cpu": base["cpu"] | small | amount,
        "paper": base["paper"] | {"most_picks": 6, "learning_rate": 1e-4, "epochs": 2.0, "validations": 10},
    }


def deepchannel() -> Presets:
    cpu: Values = {"word_counts": 1024, "mlp_size": 32, "dropout": 0.0, "max_sentences": 40, "max_words": 40}
    cpu |= {"contrast": 0.05, "ranking_weight": 1.0, "rouge_weight": 100.0}
    cpu |= {"batch_size": 8, "clip": 5.0, "epochs": 2.0, "validations": 4}
    paper = _PAPER | {"vocabulary_size": 50_000, "embedding_size": 300, "size": 1024, "mlp_size": 1024}
    # The paper gives a rate of 1e-5 and no batch size. Single articles would leave a GPU idle, so this takes 16, and
    # scales Adam's rate by the root of that.
    paper |= {"learning_rate": 4e-5, "clip": 5.0, "batch_size": 16, "bucket": 1, "epochs": 1.0, "validations": 10}
    return _presets(cpu, paper)


def wordcover() -> Presets:
    """It has no paper, and so no larger size."""
    cpu: Values = {"vocabulary_size": 30_000, "embedding_rate": 0.5, "max_sentences": 1500, "reweight": 0.5}
    cpu |= {"main_point_size": 32}
    cpu |= {"embedding_size": 128, "glove_size": 128, "word_dropout": 0.1, "dropout": 0.15, "weight_decay": 0.05}
    cpu |= {"batch_size": 8, "bucket": 1, "clip": 100.0, "epochs": 3.0, "validations": 2, "valid_sentences": None}
    presets = _presets(cpu, cpu)
    return presets | {"quick": presets["quick"] | {"main_point_epochs": 1.0, "main_point_limit": 300}}

"""Each preset's differences from the defaults of Settings and of the network's config.

quick proves the path in about a minute; cpu makes the shipped checkpoints; paper has the papers' sizes, for a GPU.
"""

from typing import Any

Presets = dict[str, dict[str, Any]]

_QUICK = {"train_limit": 1500, "valid_limit": 100, "epochs": 1.0, "validations": 2, "word2vec_epochs": 2}
# Both papers use plain Adam at a fixed rate, on the corpus as it is, and fine-tune their word vectors.
_PAPER = {
    "embedding_rate": 1.0,
    "reweight": 0.0,
    "averaging": 0.0,
    "warm_up": 0.0,
    "final_rate": 1.0,
    "weight_decay": 0.0,
}


def extractor(encoder: str, decoder: str) -> Presets:
    cpu: dict[str, Any] = {"rouge_weight": 150.0, "epochs": 2.0, "validations": 4}
    paper = _PAPER | {"vocabulary_size": 30_000, "embedding_size": 128, "filters": 100, "learning_rate": 1e-4}
    paper |= {"size": 1024, "epochs": 10.0, "validations": 30}  # 512 in each direction
    if encoder == "transformer":
        cpu |= {"layers": 2, "learning_rate": 1e-3}
        paper |= {"size": 512, "heads": 8, "feed_forward": 2048, "layers": 4 if decoder == "pointer" else 12}
    return {"quick": cpu | _QUICK, "cpu": cpu, "paper": paper}


_DEEPCHANNEL: dict[str, Any] = {
    "word_counts": 1024,
    "mlp_size": 32,
    "dropout": 0.0,
    "max_sentences": 40,
    "max_words": 40,
}
_DEEPCHANNEL |= {"rouge_weight": 100.0, "contrast": 0.05, "batch_size": 8, "clip": 5.0, "epochs": 2.0, "validations": 4}
DEEPCHANNEL: Presets = {
    "quick": _DEEPCHANNEL | _QUICK,
    "cpu": _DEEPCHANNEL,
    "paper": _PAPER
    | {"vocabulary_size": 50_000, "embedding_size": 300, "size": 1024, "mlp_size": 1024}
    | {"learning_rate": 1e-5, "clip": 5.0, "batch_size": 1, "bucket": 1, "epochs": 1.0, "validations": 10},
}

_WORDCOVER: dict[str, Any] = {
    "vocabulary_size": 30_000,
    "max_sentences": 1500,
    "valid_sentences": None,
    "reweight": 0.5,
}
_WORDCOVER |= {"batch_size": 8, "bucket": 1, "clip": 100.0, "embedding_rate": 1.0, "weight_decay": 0.05}
_WORDCOVER |= {"epochs": 3.5, "validations": 5, "word_dropout": 0.1, "dropout": 0.15}
WORDCOVER: Presets = {"quick": _WORDCOVER | _QUICK, "cpu": _WORDCOVER, "paper": _WORDCOVER}

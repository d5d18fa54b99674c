"""Each preset's differences from the defaults of the settings and of the network's config.

`quick` is a smoke test of about a minute, `cpu` makes the shipped checkpoints, and `paper` has the papers' GPU sizes.
"""

from typing import Any

Values = dict[str, Any]
Presets = dict[str, Values]

_QUICK: Values = {"train_limit": 1500, "valid_limit": 100, "epochs": 1.0, "validations": 2, "word2vec_epochs": 2}
# Both papers use plain Adam at a fixed rate, on the corpus as it is, and fine-tune their word vectors.
_PAPER: Values = {"warm_up": 0.0, "final_rate": 1.0, "weight_decay": 0.0, "averaging": 0.0}
_PAPER |= {"reweight": 0.0, "embedding_rate": 1.0}
# The cpu preset of SummaRuNNer and Refresh, which ship trained with their papers' losses alone.
_BASELINE_CPU: Values = {"glove_size": 64, "train_limit": 20_000, "valid_limit": 500, "batch_size": 16}
_BASELINE_CPU |= {"epochs": 1.0, "validations": 2}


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
    """Add BERT. The quick and cpu presets start from the model without it, as the slow encoder allows few articles."""
    cpu = base["cpu"] | {"bert": "sentence-transformers/all-MiniLM-L6-v2", "bert_depth": 4, "bert_unit": "sentences"}
    cpu |= {"bert_context": "sentence", "keep_words": True, "similarities": True}
    cpu |= {"train_limit": 6000, "max_sentences": 40}
    cpu |= {"learning_rate": 3e-3, "inherited_rate": 0.1, "epochs": 3.0, "validations": 2}
    presets = _presets(cpu, base["paper"] | {"embedding_rate": 0.0})
    return presets | {"quick": presets["quick"] | {"train_limit": 200, "valid_limit": 30}}


def reinforced(base: Presets) -> Presets:
    """Fine-tune a supervised pointer. The quick and cpu presets train only the new layers, which need few articles."""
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
    cpu |= {"embedding_size": 128, "glove_size": 128, "word_means": True}
    # The paper's alpha of 0.001 is relative to equation 4 alone. Beside these other losses it would have no effect.
    cpu |= {"covered_weight": 8.0, "alignment_weight": 6.0, "penalty": 2.5}
    cpu |= {"batch_size": 8, "clip": 5.0, "epochs": 2.0, "validations": 4}
    # The paper preset follows the DeepChannel authors' code, which does not always match their paper.
    paper = _PAPER | {"vocabulary_size": 50_000, "embedding_size": 300}
    paper |= {"embedding_rate": 0.0, "rescale_glove": False}
    paper |= {"size": 1024, "mlp_size": 1024, "dropout": 0.3, "authors_init": True}
    paper |= {"learning_rate": 1e-5, "halve_after": 0.5, "weight_decay": 1e-5, "decoupled_decay": False}
    paper |= {"clip": 5.0, "batch_size": 1, "bucket": 1, "epochs": 10.0, "validations": 10}
    paper |= {"max_sentences": 10_000, "max_words": 10_000, "shortlist": 10_000}  # nothing is cut short
    # The authors keep sentences of over five tokens, one of which is the full stop.
    paper |= {"shortest": 5, "authors_text": True, "shortest_reference": 2}
    return _presets(cpu, paper)


def summarunner() -> Presets:
    paper = _PAPER | {"vocabulary_size": 150_000, "embedding_size": 100, "size": 2 * 200, "position_size": 50}
    paper |= {"max_sentences": 100, "positions": 100, "batch_size": 64, "learning_rate": 1e-3, "epochs": 5.0}
    return _presets(_BASELINE_CPU, paper | {"validations": 20})


def refresh() -> Presets:
    paper = _PAPER | {"vocabulary_size": 150_000, "embedding_size": 200, "filters": 50, "size": 600}
    paper |= {"max_sentences": 120, "batch_size": 20, "learning_rate": 1e-3, "epochs": 20.0}
    return _presets(_BASELINE_CPU, paper | {"validations": 20})


def wordcover() -> Presets:
    """wordcover has no paper, so its paper preset is the same as its cpu preset."""
    cpu: Values = {"vocabulary_size": 30_000, "embedding_rate": 0.5, "max_sentences": 1500, "reweight": 0.5}
    cpu |= {"main_point_size": 32}
    cpu |= {"embedding_size": 128, "glove_size": 128, "word_dropout": 0.1, "dropout": 0.15, "weight_decay": 0.05}
    cpu |= {"batch_size": 8, "bucket": 1, "clip": 100.0, "epochs": 3.0, "validations": 2, "valid_sentences": None}
    presets = _presets(cpu, cpu)
    return presets | {"quick": presets["quick"] | {"main_point_epochs": 1.0, "main_point_limit": 300}}

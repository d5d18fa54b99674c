"""Zhong et al.'s experiments on CNN/DailyMail, each of which varies one thing."""

import math
from collections.abc import Mapping
from pathlib import Path

from summarizers.evaluation.results import Table
from training.cache import file_hash
from training.experiments import claims, seeds
from training.experiments.claims import Claim, by_rouge
from training.experiments.comparison import Comparison, zhong_lengths
from training.experiments.designs import ARCHITECTURES, POINTERS, on_news, with_paper_loss
from training.experiments.lab import Lab
from training.experiments.trials import Trial
from training.presets import Values


def shuffle(lab: Lab) -> dict[str, Table]:
    """Rebuild Figure 2: train on articles whose sentences are shuffled. The test articles keep their order."""
    shuffled = {f"{model}, shuffled": on_news(lab, model, shuffle=True) for model in POINTERS}
    (lstm, transformer), (lstm_shuffled, transformer_shuffled) = POINTERS, shuffled
    return _tables(
        lab,
        {model: on_news(lab, model) for model in POINTERS} | shuffled,
        Claim("hurts", "Training on shuffled articles lowers the score", POINTERS, list(shuffled)),
        Claim(
            "robust",
            "Training on shuffled articles hurts the Transformer less than the LSTM",
            [lstm, transformer_shuffled],
            [lstm_shuffled, transformer],
            scale=2,
        ),
    )


def disentangle(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 4, in which the Transformer's input is alpha x sentence + beta x position."""
    model = "transformer-seqlab"
    weights = {"0": 0.0, "1": 1.0, "√d": math.sqrt(lab.trials.plan(on_news(lab, model)).config.size)}
    trials = {
        f"α={alpha}, β={beta}": on_news(lab, model, alpha=weights[alpha], beta=weights[beta])
        for alpha, beta in (("1", "0"), ("√d", "1"), ("1", "1"), ("1", "√d"), ("0", "1"))
    }
    content, more_content, even, more_position, position = trials
    return _tables(
        lab,
        trials,
        Claim("position", "Taking position away lowers the score of the Transformer", [even], [content]),
        Claim("alone", "For the Transformer, position alone beats content alone", [position], [content]),
        Claim("lead", "The Transformer with position alone beats Lead", [position], ["lead"]),
        Claim("content", "Adding content to position raises the Transformer's score", [even], [position]),
        Claim("even", "An even mix of content and position beats an uneven one", [even], [more_content, more_position]),
    )


def knowledge(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 5: word2vec against GloVe, BERT and pre-training on other corpora."""
    assert lab.glove
    lab.note(Path(lab.glove), [file_hash(Path(lab.glove))[:16]], 0)
    pretrain = lab.trials.overrides.get("pretrain") or lab.data / "domains"
    sources: dict[str, Values] = {
        "": {},
        "-glove": {"glove": lab.glove},
        "-bert": {},
        "-transfer": {"pretrain": pretrain},
    }
    trials = {
        model + suffix: on_news(lab, model + suffix, **values)
        for suffix, values in sources.items()
        for model in ARCHITECTURES
    }
    plain, glove, bert, transfer = ([model + suffix for model in ARCHITECTURES] for suffix in sources)
    others = [model for model in plain if model != "lstm-pointer"]
    return _tables(
        lab,
        trials,
        Claim("bert", "BERT beats word2vec", bert, plain),
        Claim("glove", "Word2vec trained on the corpus does better than GloVe", plain, glove),
        Claim("unsupervised", "BERT beats pre-training on other corpora's summaries", bert, transfer),
        Claim(
            "transfer-pointer",
            "Pre-training on other corpora's summaries hurts lstm-pointer",
            ["lstm-pointer"],
            ["lstm-pointer-transfer"],
        ),
        Claim(
            "transfer",
            "Pre-training on other corpora's summaries helps the three architectures other than lstm-pointer",
            [f"{model}-transfer" for model in others],
            others,
        ),
    )


def bert_context(lab: Lab) -> dict[str, Table]:
    """Rebuild section 4.3.3. The paper doesn't name the architecture; its figures are nearest to lstm-pointer's."""
    trials = {
        label: on_news(lab, "lstm-pointer-bert", bert_unit="sentences", bert_context=context)
        for label, context in {"a sentence at a time": "sentence", "the whole article": "article"}.items()
    }
    alone, whole = trials
    return _tables(
        lab,
        {"lstm-pointer": on_news(lab, "lstm-pointer")} | trials,
        Claim("context", "BERT does better reading the whole article than a sentence at a time", [whole], [alone]),
    )


def reinforcement(lab: Lab) -> dict[str, Table]:
    """Rebuild Table 6 with only the paper's loss, since a ROUGE term in it would already do the reward's job."""
    models = plain, reinforced, bert, both = [f"lstm-pointer{end}" for end in ("", "-rl", "-bert", "-bert-rl")]
    return _tables(
        lab,
        {model: with_paper_loss(lab, model) for model in models},
        Claim("rl", "Reinforcement learning raises the pointer's score", [reinforced], [plain]),
        Claim("bert-rl", "Reinforcement learning raises the score of the pointer with BERT", [both], [bert]),
        spread=seeds.plain_spread(lab, [plain], zhong_lengths(lab)),
    )


def _tables(lab: Lab, trials: Mapping[str, Trial], *claimed: Claim, spread: float | None = None) -> dict[str, Table]:
    comparison = Comparison(lab, trials)
    run = comparison.run(lab.news, zhong_lengths(lab))
    verdicts = claims.table(by_rouge(claimed, [run], seeds.spread(lab) if spread is None else spread))
    return {"claims": verdicts, "scores": comparison.scores([run]), "training": comparison.training()}

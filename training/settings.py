"""Everything about a run that isn't the network's own shape. Presets list their differences from these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    seed: int = 0

    train_limit: int | None = None  # articles from each corpus
    valid_limit: int | None = None
    max_sentences: int = 60  # in training only
    max_words: int = 100
    reweight: float = 1.0  # 0 draws articles evenly; 1 mixes a corpus's domains as its validation data does

    vocabulary_size: int = 16_000
    word2vec_epochs: int = 4
    glove: str | None = None  # a file to start from, in place of word2vec
    embedding_rate: float = 0.0  # as a multiple of the learning rate; 0 freezes the word vectors

    epochs: float = 3.0
    batch_size: int = 32
    bucket: int = 8  # this many batches are sorted by article length together, to save padding
    learning_rate: float = 2e-3
    warm_up: float = 0.05  # share of the steps
    final_rate: float = 0.05  # the rate falls in a line to this share of itself
    weight_decay: float = 0.01
    clip: float = 2.0
    averaging: float = 0.1  # weights are a moving average over about this share of the steps so far; 0 for none
    validations: int = 6
    valid_sentences: int | None = 3  # none: the model's own length

    # Zhong et al. The paper has the greedy oracle's labels, which is 0 here.
    rouge_weight: float = 0.0
    label_temperature: float = 0.0  # above 0, every set of three sentences counts, by its ROUGE; cubic in max_sentences

    # DeepChannel. The paper has one contrast with one negative, a whole reference around it, and a linear loss.
    penalty: float = 0.001  # alpha of equation 6
    readers: int = 1000
    contrast: float = 1.0
    sharpness: float = 0.0  # above 0, a softmax over the candidates at this scale replaces equation 4's difference

"""Everything about a run that isn't the network's own shape. Presets list their differences from these."""

from dataclasses import dataclass

from summarizers.models.length import DEFAULT_SENTENCES


@dataclass(frozen=True)
class Settings:
    seed: int = 0

    train_limit: int | None = None  # articles from each corpus
    valid_limit: int | None = None
    max_sentences: int = 60  # in training only
    reweight: float = 1.0  # 0 draws articles evenly; 1 mixes a corpus's domains as its validation data does

    vocabulary_size: int = 16_000
    word2vec_epochs: int = 4
    glove: str | None = None  # a file of word vectors to use in place of word2vec
    glove_size: int | None = None  # wider vectors in that file are projected onto this many principal components
    rescale_glove: bool = True  # centre the file's vectors and scale them to a deviation of 1
    embedding_rate: float = 0.0  # as a multiple of the learning rate; 0 freezes the word vectors

    start: str | None = None  # a checkpoint, by name or folder, whose vocabulary, shape and weights the run starts from
    inherited_rate: float = 1.0  # for the weights taken from it, as a multiple of the learning rate
    pretrain: str | None = None  # a corpus, or a folder of them, to train on first
    pretrain_epochs: float = 2.0

    epochs: float = 3.0
    batch_size: int = 32
    bucket: int = 8  # this many batches are sorted by article length together, to save padding
    learning_rate: float = 2e-3
    warm_up: float = 0.05  # share of the steps
    final_rate: float = 0.05  # the rate decays linearly to this share of itself
    halve_after: float = 1.0  # the rate is halved after this share of the steps
    weight_decay: float = 0.01
    decoupled_decay: bool = True  # as in AdamW; otherwise the decay joins the gradient, as in plain Adam
    clip: float = 2.0
    averaging: float = 0.1  # weights are a moving average over about this share of the steps so far; 0 for none
    validations: int = 6
    valid_sentences: int | None = 3  # none: the model's own length


@dataclass(frozen=True)
class SentenceSettings(Settings):
    """For the models that learn about whole sentences."""

    max_words: int = 100  # of a sentence, in training only
    # The weight of the expected ROUGE of the model's own picks; the papers have 0. With an eighth of their data, oracle
    # labels alone leave a model level with Lead, since they don't say what a near miss or a repeated fact costs.
    rouge_weight: float = 0.0

    @property
    def picks(self) -> int:
        """The number of sentences in the summaries that the loss scores, which is the same as in validation."""
        return self.valid_sentences or DEFAULT_SENTENCES


@dataclass(frozen=True)
class OracleSettings(SentenceSettings):
    """For Zhong et al.'s architectures, and SummaRuNNer."""

    shuffle: bool = False  # each training article's sentences come in a random order, as in their Figure 2


@dataclass(frozen=True)
class ContrastiveSettings(SentenceSettings):
    """For DeepChannel."""

    contrast: float = 1.0  # the weight of equation 4
    penalty: float = 0.001  # alpha of equation 6
    # The weight of a loss that ranks every candidate of each greedy step by the ROUGE that it would give. The paper has
    # 0: it learns from one pair per article, and never from summaries made of the article's sentences.
    ranking_weight: float = 0.0
    temperature: float = 0.03  # of the ranking's target, in ROUGE from 0 to 1
    sharpness: float = 50.0  # scales a candidate's mean salience to a logit, for ranking_weight and rouge_weight
    # covered_weight weighs a loss on how far P(d | S) rises from another article's reference to the article's own,
    # which should be 1 for the source of a reference sentence and otherwise 0. alignment_weight weighs the
    # cross-entropy of each source's attention against the reference sentence that came from it. The paper has 0 for
    # both: it never shows the network an unrelated summary, and never supervises the attention.
    covered_weight: float = 0.0
    alignment_weight: float = 0.0
    # An article whose reference has fewer sentences than this counts only in the ranking and ROUGE losses.
    shortest_reference: int = 1


@dataclass(frozen=True)
class RefreshSettings(Settings):
    """For Refresh, which learns from samples of each article's best extracts."""

    max_words: int = 100
    best_sentences: int = 10  # extracts are made of the sentences that score highest on their own
    longest_extract: int = 4  # sentences
    best_extracts: int = 15  # the sample is drawn evenly from this many


@dataclass(frozen=True)
class WordCoverSettings(Settings):
    """For wordcover, whose main-point head is trained last, on corpora of its own."""

    main_point_epochs: float = 3.0
    main_point_limit: int = 3000  # articles from each corpus, so that news doesn't drown the other genres


@dataclass(frozen=True)
class ReinforcementSettings(Settings):
    """For the pointer's actor-critic training (Chen and Bansal 2018)."""

    max_words: int = 100
    valid_sentences: int | None = None
    discount: float = 0.95
    stop_reward: float = 8.5  # times the summary's ROUGE-1 F1
    step_reward: float = 1.0  # times each pick's ROUGE-1 precision
    # Summaries sampled per article; the paper has 1. The critic can't see the reference, so it can't tell a good pick
    # from an easy article. With several rollouts, each also has the others' mean as a baseline.
    rollouts: int = 1

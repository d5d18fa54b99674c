"""Build the network that a run starts from: a new one, with word vectors or an encoder, or one from a checkpoint."""

from collections import Counter
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import torch

from summarizers import checkpoint
from summarizers.errors import InputError
from summarizers.models.bert_extractor import BertConfig, BertExtractor
from summarizers.models.network import Network
from summarizers.models.pretrained import load_encoder
from summarizers.text.vocabulary import Vocabulary
from training.data import vectors
from training.data.dataset import TrainingData
from training.plan import Plan
from training.recipes import STOPPING

_CALIBRATION_ARTICLES = 64


def initial_network(
    plan: Plan, data: TrainingData, origin: Path | None, device: torch.device
) -> tuple[Network, frozenset[str]]:
    """Return the network, on the CPU, and the names of the weights that it inherits from the checkpoint at `origin`."""
    settings, config = plan.settings, plan.config
    weights: dict[str, torch.Tensor] = {}
    if origin:
        start = checkpoint.load_network(origin)
        vocabulary, weights = start.vocabulary, start.state_dict()
        config = replace(config, **{key: value for key, value in asdict(start.config).items() if key not in STOPPING})
        if settings.glove:
            weights = _with_more_vectors(weights, vocabulary, Path(settings.glove), settings.glove_size)
            config = replace(config, embedding_size=weights["embedding.weight"].shape[1], word_means=True)
    elif isinstance(config, BertConfig) and not config.keep_words:
        vocabulary = Vocabulary.commonest(Counter(), settings.vocabulary_size)
    else:
        vocabulary = vectors.count_vocabulary(data, settings.vocabulary_size)
        if settings.glove:
            table = vectors.glove(Path(settings.glove), vocabulary, settings.glove_size, settings.rescale_glove)
        else:
            table = vectors.word2vec(data, vocabulary, config.embedding_size, settings.word2vec_epochs)
        config, weights = replace(config, embedding_size=table.shape[1]), {"embedding.weight": torch.from_numpy(table)}
    if isinstance(config, BertConfig):
        config = replace(config, bert_width=load_encoder(config.bert, config.bert_depth).width)
    torch.manual_seed(settings.seed)
    network = plan.recipe.network(config, vocabulary).to(device)
    network.load_state_dict(weights, strict=False)
    if isinstance(network, BertExtractor):
        network.encoder_hash = network.pretrained.word_vectors_hash
    if isinstance(network, BertExtractor) and "centre" not in weights:
        sample = (example.sentences[: settings.max_sentences] for example in islice(data, _CALIBRATION_ARTICLES))
        network.calibrate(list(sample))
    return network.cpu(), frozenset(weights if origin else ())


def _with_more_vectors(
    weights: dict[str, torch.Tensor], vocabulary: Vocabulary, path: Path, widest: int | None
) -> dict[str, torch.Tensor]:
    """Append the file's word vectors to a DeepChannel's own. Its GRU ignores the new dimensions at first."""
    own = weights["embedding.weight"]
    if widest and widest <= own.shape[1]:
        raise InputError(
            f"The checkpoint's vectors have {own.shape[1]} numbers; to add more, raise glove_size above it."
        )
    more = torch.from_numpy(vectors.glove(path, vocabulary, widest and widest - own.shape[1]))
    inputs = torch.nn.functional.pad(weights["gru.weight_ih_l0"], (0, more.shape[1]))
    return weights | {"embedding.weight": torch.cat([own, more], 1), "gru.weight_ih_l0": inputs}

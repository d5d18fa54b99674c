"""List the models, and load one by name or from a checkpoint folder."""

import os
from pathlib import Path

from summarizers.cards import GRAPH, VOCABULARY, WEIGHTS, read_card, read_files
from summarizers.errors import InputError
from summarizers.extras import needing
from summarizers.models.base import Summarizer
from summarizers.models.baselines import GreedyOracle, Lead, LexRank

DEFAULT_MODEL = "wordcover"
SHIPPED = Path(__file__).parent / "checkpoints"
BASELINES: dict[str, type[Summarizer]] = {model.name: model for model in (Lead, LexRank, GreedyOracle)}
_DESCRIPTIONS = {
    "wordcover": "Predicts each word's chance of being in a summary, then picks the set that covers most",
    "lstm-seqlab": "An LSTM reads the sentences in order and labels each on its own (Zhong et al.)",
    "lstm-pointer": "An LSTM reads the sentences; a pointer picks one at a time (Zhong et al.)",
    "lstm-pointer-rl": "lstm-pointer after reinforcement learning, which taught it when to stop (Zhong et al.)",
    "lstm-pointer-bert": "lstm-pointer with a pretrained encoder, which it downloads on first use (Zhong et al.)",
    "lstm-pointer-bert-rl": "lstm-pointer-bert after reinforcement learning; it stops by itself (Zhong et al.)",
    "transformer-seqlab": "A Transformer reads the sentences and labels each on its own (Zhong et al.)",
    "transformer-pointer": "A Transformer reads the sentences; a pointer picks one at a time (Zhong et al.)",
    "deepchannel": "Picks the sentences that best account for the whole article, blind to their order (Shi et al.)",
    "deepchannel-nopenalty": "DeepChannel trained without the penalty meant to keep its attention sharp (Shi et al.)",
    "summarunner": "Judges each sentence in turn by its content, salience, novelty and position (Nallapati et al.)",
    "refresh": "A CNN and an LSTM rank the sentences, trained on rewards from ROUGE (Narayan et al.)",
    "lead": "The first sentences",
    "lexrank": "The sentences most like all the others (Erkan and Radev)",
    "oracle": "The sentences that best match a reference summary, which it needs",
}


def checkpoints_in(folder: Path) -> dict[str, Path]:
    """The checkpoints directly inside a folder, by folder name."""
    return {card.parent.name: card.parent for card in sorted(folder.glob("[!.]*/checkpoint.json"))}


def available() -> list[str]:
    """Every name that load accepts."""
    shipped = checkpoints_in(SHIPPED)
    return [name for name in _DESCRIPTIONS if name in shipped or name in BASELINES]


def describe(name: str) -> str:
    return _DESCRIPTIONS.get(name, "A checkpoint of your own")


def checkpoint_folder(model: str | os.PathLike[str]) -> Path:
    folder = checkpoints_in(SHIPPED).get(model, Path(model)) if isinstance(model, str) else Path(model)
    if not model or not os.path.isdir(folder):
        if str(model).startswith(("hf:", "py:")):
            raise InputError(f"{model} writes its own sentences, so only sumlens evaluate takes it.")
        raise InputError(f"Unknown model {str(model)!r}: give a checkpoint folder or one of {', '.join(available())}.")
    return folder


def load(model: str | os.PathLike[str] = DEFAULT_MODEL, device: str = "cpu") -> Summarizer:
    """Load a model by name or from a checkpoint folder. A name wins over a folder; write ./name for the folder.

    `device` is a torch device, such as cuda or cuda:1. The baselines have no network, and ignore it.
    """
    if isinstance(model, str) and model in BASELINES:
        return BASELINES[model]()
    folder = checkpoint_folder(model)
    name = os.path.basename(os.path.abspath(folder))
    # The runtimes are imported only here, since torch takes seconds, and a light install lacks it.
    if device == "cpu" and GRAPH in read_card(folder).get("sha256", {}):
        from summarizers.models.wordcover.exported import ExportedWordCover

        return ExportedWordCover(name, read_files(folder, GRAPH, WEIGHTS, VOCABULARY))
    with needing(f"{name}, which runs on PyTorch,"):
        from summarizers.checkpoint import load_network
        from summarizers.models.network import TrainedSummarizer, working_device

    return TrainedSummarizer(name, load_network(folder).to(working_device(device)))

"""Which network, objective, corpora and settings make each model."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from summarizers.corpora.corpus import Columns, split_files
from summarizers.corpora.formats import duc
from summarizers.errors import InputError
from summarizers.models.bert_extractor import BertExtractor
from summarizers.models.deepchannel import DeepChannel
from summarizers.models.extractor import Extractor
from summarizers.models.network import Network
from summarizers.models.refresh import Refresh
from summarizers.models.summarunner import SummaRuNNer
from summarizers.models.wordcover.network import WordCover
from training import presets
from training.data.dataset import Corpus
from training.objectives.actor_critic import ActorCritic
from training.objectives.base import Objective
from training.objectives.deepchannel import Contrastive
from training.objectives.extractor import Labelling, Pointing
from training.objectives.refresh import BestExtracts
from training.objectives.wordcover import WordChances
from training.presets import Presets, Values

NEWS, DOMAINS, GENRES, HEADLINES = "cnndm", "domains/*", "genres/*", "headlines/*"
# XSum made each BBC article's lead its summary and cut it out, so a model that learns from it skips openings.
WITHOUT_LEADS = ("domains/bbc",)
# These corpora's references list topics or figures, and state no main point.
WITHOUT_MAIN_POINTS = (*WITHOUT_LEADS, "domains/earnings", "domains/meetings")
STOPPING: Values = {"most_picks": 0, "sees_repeats": False}  # the config that only -rl models change


@dataclass(frozen=True)
class Recipe:
    network: type[Network]
    objective: type[Objective]
    presets: Presets
    corpora: tuple[str, ...] = (NEWS,)  # patterns under a folder of corpora
    left_out: tuple[str, ...] = ()  # corpora that those patterns match, but that it does not train on
    fixed: Values = field(default_factory=dict)  # values that the model's name fixes, and --set can't change
    needs: str | None = None  # a setting that this model requires
    parent: str | None = None  # the model whose weights this one starts from, or can


def can_train(folder: Path) -> bool:
    """Whether a folder has a training split. DUC never counts, since it is all test data."""
    return folder.is_dir() and bool(split_files(folder, "train")) and not duc.topics(folder)


def matching_folders(path: Path, patterns: tuple[str, ...], left_out: tuple[str, ...]) -> list[Path]:
    found = (folder for pattern in patterns for folder in sorted(path.glob(pattern)) if can_train(folder))
    return [folder for folder in found if folder.relative_to(path).as_posix() not in left_out]


def find_corpora(
    path: Path, patterns: tuple[str, ...], columns: Columns | None, left_out: tuple[str, ...] = ()
) -> list[Corpus]:
    """Return the corpus at the path or, for a folder of corpora, those that match the patterns."""
    if path.is_dir() and not split_files(path, "train"):
        if not (found := matching_folders(path, patterns, left_out)):
            raise InputError(f"{path} has no train* file, and no corpus in {' or '.join(patterns)}.")
        return [Corpus.at(folder, columns) for folder in found]
    return [Corpus.at(path, columns)]


_BASES = {
    **{
        f"{encoder}-{decoder}": Recipe(
            Extractor,
            objective,
            presets.extractor(encoder, decoder),
            fixed={"encoder": encoder, "decoder": decoder, **STOPPING},
        )
        for encoder in ("lstm", "transformer")
        for decoder, objective in (("seqlab", Labelling), ("pointer", Pointing))
    },
    "deepchannel": Recipe(DeepChannel, Contrastive, presets.deepchannel()),
    "deepchannel-nopenalty": Recipe(DeepChannel, Contrastive, presets.deepchannel(), fixed={"penalty": 0.0}),
    "summarunner": Recipe(SummaRuNNer, Labelling, presets.summarunner()),
    "refresh": Recipe(Refresh, BestExtracts, presets.refresh()),
    "wordcover": Recipe(WordCover, WordChances, presets.wordcover(), (NEWS, DOMAINS, GENRES), WITHOUT_LEADS),
}
_NAME = re.compile(r"(.+?)(?:-(glove|bert|transfer))?(-rl)?", re.DOTALL)


def recipe_for(name: str) -> Recipe:
    base, knowledge, reinforced = match.groups() if (match := _NAME.fullmatch(name)) else (None, None, None)
    if base not in _BASES:
        raise InputError(
            f"Cannot train {name!r}: choose all, or one of {', '.join(_BASES)}, "
            "with -glove, -bert or -transfer if you like, and then for a pointer -rl."
        )
    recipe = _BASES[base]
    if knowledge == "bert":
        if recipe.network is not Extractor:
            raise InputError(f"Cannot train {name!r}: -bert is for the SeqLab and pointer models.")
        recipe = replace(recipe, network=BertExtractor, presets=presets.with_bert(recipe.presets), parent=base)
    if not reinforced:
        return replace(recipe, needs={"glove": "glove", "transfer": "pretrain"}.get(knowledge or ""))
    if recipe.objective is not Pointing:
        raise InputError(f"Cannot train {name!r}: -rl is for the pointer models.")
    fixed = {key: value for key, value in recipe.fixed.items() if key not in STOPPING}
    return Recipe(
        recipe.network, ActorCritic, presets.reinforced(recipe.presets), fixed=fixed, parent=name.removesuffix("-rl")
    )


# The shipped checkpoints, which `train all` builds.
RECIPES = {name: recipe_for(name) for name in (*_BASES, "lstm-pointer-rl", "lstm-pointer-bert", "lstm-pointer-bert-rl")}

"""Which network, objective, corpora and settings make each model."""

from dataclasses import dataclass, field
from pathlib import Path

from summarizers.errors import InputError
from summarizers.evaluation.corpus import split_files
from summarizers.models.deepchannel import DeepChannel
from summarizers.models.extractor import Extractor
from summarizers.models.network import Network
from summarizers.models.wordcover.network import WordCover
from training import presets
from training.contrastive import Contrastive
from training.data import Corpus
from training.objectives import Objective
from training.oracle_labels import Labelling, Pointing
from training.word_chances import WordChances

NEWS = ("cnndm",)


@dataclass(frozen=True)
class Recipe:
    network: type[Network]
    objective: type[Objective]
    presets: presets.Presets
    corpora: tuple[str, ...] = NEWS  # patterns under a folder of corpora
    fixed: dict[str, str] = field(default_factory=dict)  # config that the model's name decides

    def find_corpora(self, path: Path) -> list[Corpus]:
        """The corpus at the path; or, in a folder of corpora, those that this model is made from."""
        if path.is_dir() and not split_files(path, "train"):
            found = [folder for pattern in self.corpora for folder in sorted(path.glob(pattern)) if folder.is_dir()]
            if not found:
                raise InputError(f"{path} has no train* file, and no corpus in {' or '.join(self.corpora)}.")
            return [Corpus.at(folder) for folder in found]
        return [Corpus.at(path)]


RECIPES = {
    **{
        f"{encoder}-{decoder}": Recipe(
            Extractor, objective, presets.extractor(encoder, decoder), fixed={"encoder": encoder, "decoder": decoder}
        )
        for encoder in ("lstm", "transformer")
        for decoder, objective in (("seqlab", Labelling), ("pointer", Pointing))
    },
    "deepchannel": Recipe(DeepChannel, Contrastive, presets.deepchannel()),
    "wordcover": Recipe(WordCover, WordChances, presets.wordcover(), corpora=(*NEWS, "domains/*")),
}


def recipe_for(name: str) -> Recipe:
    if (base := name.removesuffix("-glove")) not in RECIPES:
        raise InputError(f"Cannot train {name!r}: choose from {', '.join(RECIPES)}, or all.")
    return RECIPES[base]

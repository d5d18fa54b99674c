"""Systems by name. To add a kind, put a file in this folder and list its class in KINDS."""

import pkgutil

from summarizers import registry
from summarizers.errors import InputError
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems.base import Extractive, System

# By prefix. Each class takes the rest of the name and a device, and is imported only when asked for.
KINDS = {
    "hf": "abstractive:Abstractive",
    "py": "function:Function",
}


def load_system(name: str, settings: EvalSettings, device: str = "cpu") -> System:
    """Load a system from a model's name or folder, or from KIND:REST."""
    kind, colon, rest = name.partition(":")
    if not colon or kind not in KINDS:
        return Extractive(registry.load(name, device), settings)
    if not rest:
        raise InputError(f"A name must follow {name!r}.")
    return pkgutil.resolve_name(f"{__name__}.{KINDS[kind]}")(rest, device)

"""KEY=VALUE, as typed after --set."""

import difflib
import math
from typing import Any, get_args

from summarizers.errors import InputError

_LEAST = {"size": 2, "vocabulary_size": 20}  # for other whole numbers, 1
_LEAST |= dict.fromkeys(["seed", "shortest", "word_counts", "bert_depth", "main_point_size"], 0)
_ABOVE_ZERO = {"epochs", "pretrain_epochs", "main_point_epochs", "learning_rate", "clip", "temperature"}
_SHARES = {"dropout", "word_dropout", "warm_up", "final_rate", "averaging", "reweight", "discount", "halve_after"}
_CHOICES = {"bert_unit": ("tokens", "sentences"), "bert_context": ("article", "sentence")}


def parse_override(override: str, types: dict[str, Any]) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in override.partition("="))
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not {override!r}.")
    if key not in types:
        near = difflib.get_close_matches(key, types, n=1)
        raise InputError(
            f"No setting {key!r}; " + (f"did you mean {near[0]}?" if near else f"there are {', '.join(types)}.")
        )
    kind, *optional = get_args(types[key]) or [types[key]]
    if optional and text.lower() == "none":
        return key, None
    if choices := ("true", "false") if kind is bool else _CHOICES.get(key):
        if text.lower() not in choices:
            raise InputError(f"{key} must be {' or '.join(choices)}, not {text!r}.")
        return key, text.lower() == "true" if kind is bool else text.lower()
    if kind is str:
        if not text:
            raise InputError(f"{key} needs a value.")
        return key, text
    least = _LEAST.get(key, 1 if kind is int else 0)
    try:
        value = kind(text)
    except ValueError:
        value = math.nan
    if key in _SHARES and not 0 <= value <= 1:
        raise InputError(f"{key} must be a number from 0 to 1, not {text!r}.")
    if key in _ABOVE_ZERO and not value > 0:
        raise InputError(f"{key} must be a number above 0, not {text!r}.")
    if not least <= value < 2**63:
        raise InputError(f"{key} must be a {'whole ' if kind is int else ''}number of at least {least}, not {text!r}.")
    return key, value

"""Join printed lines, telling the hyphen that split a word (coun-cil) from the one that belongs (flood-prone)."""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]")  # Thai, Lao, Chinese and Japanese
_LONGEST_ENDING = 3  # letters, as in -ing


def join_lines(paragraphs: Sequence[Sequence[str]]) -> list[str]:
    """Join each paragraph's lines into one string."""
    written = {word for lines in paragraphs for line in lines for word in _WORD.findall(line.lower())}
    return ["".join(_ready_to_join(*pair, written) for pair in pairwise(lines)) + lines[-1] for lines in paragraphs]


def join_initial(initial: str, line: str) -> str:
    """Join a drop cap to its line. The cap is a word of its own in "A new wall", but not in "After the flood"."""
    rest = "".join(_WORD.findall(line.lower())[:1])
    ranks = _common_words()
    is_word = initial[-1] in "AI" and ranks.get(rest, len(ranks)) < ranks.get(initial[-1].lower() + rest, len(ranks))
    return initial + " " * is_word + line


def _ready_to_join(line: str, below: str, written: set[str]) -> str:
    """Return the line, ready to be joined to the next: with a space added, a hyphen removed, or unchanged."""
    if line.endswith("-") and line[-2:-1].isalnum() and (tail := _WORD.match(below)):
        head = _WORD.findall(line)[-1]
        if tail[0] in ("and", "or") and (head + tail[0]).lower() not in _common_words():
            return line + " "  # as in "pre- and post-war"
        return line[:-1] if _is_one_word(head, tail[0], written) else line
    closed_dash = (line[-1] in "–—" and line[-2:-1] != " ") or line[-1] == below[0] == "-"
    return line if closed_dash or (_UNSPACED.match(line[-1]) and _UNSPACED.match(below)) else line + " "


def _is_one_word(head: str, tail: str, written: set[str]) -> bool:
    """Whether the hyphen only splits a word. The document's own spelling decides; else two common words keep it."""
    if f"{head}-{tail}".lower() in written:
        return False
    head, tail = head.rpartition("-")[2], tail.partition("-")[0]
    word = (head + tail).lower()
    if word in written:
        return True
    if not word.isalpha() or (tail[0].isupper() and head[-1].islower()) or len(head) == 1:
        return False
    common = _common_words()
    roots = [word[: len(word) - cut] for cut in range(_LONGEST_ENDING + 1) if cut == 0 or len(tail) - cut > 2]
    return any(root in common for root in roots) or not {head.lower(), tail.lower()} <= common.keys()


@cache
def _common_words() -> dict[str, int]:
    """The largest word list that we ship, with each word's rank: 0 for the commonest."""
    words = json.loads((files("summarizers") / "checkpoints/wordcover/vocabulary.json").read_bytes())
    return {word: rank for rank, word in enumerate(words)}

"""Find the speaker of each paragraph of a dialogue, a transcript or a thread of messages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from summarizers.text.layout import MARKDOWN_HEADING, SPEAKER
from summarizers.text.mail import ATTRIBUTION
from summarizers.text.markup import VOICE

_SENDER = re.compile(r"""(?:From|FROM): ["']?([^<>"\[(]*[^<>"'\[( ])""")
_NO_SPEAKER = re.compile(
    r"(?:notes?|tips?|warning|caution|example|step|figure|fig|table|source|photo|image|update|edit|read|watch|related"
    r"|from|to|cc|subject|date|sent|pros?|cons?|input|output|proof|definition|theorem|lemma|problem|solution"
    r"|winner|loser|dear|\d+)\b",
    re.IGNORECASE,
)
_LONGEST_NAME, _LONGEST_ATTRIBUTION = 4, 200  # words, characters
_LEAST_TURNS = 0.2  # as a share of the blocks from the first turn on; an answer can run to several paragraphs


def find(lines: Sequence[str], prefixes: Sequence[str]) -> list[str | None]:
    """Each block's speaker, or None. `prefixes` has the markup that stood before each block on its line."""
    return _in_dialogue(lines, prefixes) or _in_thread(lines, prefixes) or [None] * len(lines)


def _in_dialogue(lines: Sequence[str], prefixes: Sequence[str]) -> list[str | None]:
    """Return each block's speaker, or [] unless two or more people take turns that open with a name and a colon."""
    voices = [voice[1] if (voice := VOICE.search(prefix)) else None for prefix in prefixes]
    labels = voices if any(voices) else [_label(line) for line in lines]
    turns = Counter(filter(None, labels))
    if len(turns) < 2:
        return []
    if not any(voices):
        blocks = len(lines) - next(index for index, label in enumerate(labels) if label)
        returning = [count for count in turns.values() if count > 1]
        is_chat = returning and 2 * turns.total() > blocks
        if not (is_chat or (len(returning) > 1 and sum(returning) >= _LEAST_TURNS * blocks)):
            return []
    # Narration can follow a dialogue, so the last turn is taken to be no longer than the longest before it.
    starts = [index for index, label in enumerate(labels) if label]
    end = starts[-1] + max(second - first for first, second in pairwise(starts))
    speakers: list[str | None] = []
    for line, label in zip(lines[:end], labels, strict=False):
        speakers.append(label or (speakers[-1] if speakers and not MARKDOWN_HEADING.match(line) else None))
    return speakers + [None] * (len(lines) - end)


def _label(line: str) -> str | None:
    name = found[1].strip() if (found := SPEAKER.match(line)) else ""
    is_name = " " not in name or (name.count(" ") < _LONGEST_NAME and not name.split()[-1].islower())
    return name if name and is_name and not _NO_SPEAKER.match(name) else None


def _in_thread(lines: Sequence[str], prefixes: Sequence[str]) -> list[str | None]:
    """Return each block's writer, from the name above its message, or [] if the text is not a thread.

    A reply can alternate with what it quotes, so writers are tracked by depth of quotation.
    """
    depths = [prefix.count(">") for prefix in prefixes]
    writers: dict[int, str] = {}  # by depth of quotation
    speakers: list[str | None] = []
    messages = 0
    for line, depth, below in zip(lines, depths, [*depths[1:], 0], strict=False):
        if len(line) <= _LONGEST_ATTRIBUTION and (named := _SENDER.match(line) or ATTRIBUTION.fullmatch(line)):
            writers[max(depth, below)] = named[1]
            messages += 1
        speakers.append(writers.get(depth))
    return speakers if messages > 1 else []

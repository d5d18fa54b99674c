"""Whether a text is in English, which the models, the boilerplate rules and ROUGE all assume."""

import re
from functools import cache
from typing import Any

NOT_ENGLISH = "The text doesn't look like English. The models and ROUGE are made for English, so don't rely on them."

_SAMPLE = 600  # characters, read from the start, the middle and the end
_ONLY_ENGLISH = re.compile(r"\b(?:the|and|of|that|with|this|it|she|they|you|his|has|had|were|from|which|would|not)\b")
_PLAINLY_ENGLISH = 80  # at most this many characters per _ONLY_ENGLISH word; news has about 40
_FEWEST_LETTERS = 16  # fewer letters can't tell one Latin-script language from another
_LEAST_CHANCE = 0.005
_ENGLISH_LABELS = ("en", "pcm", "zxx")  # casual English can be detected as Nigerian Pidgin, and numbers as no language


def foreign_report(count: int) -> str:
    """Return the warning for a corpus in which `count` articles or summaries don't look like English."""
    return (
        f"Articles or summaries that don't look like English: {count:,}. The models and ROUGE are made for English, "
        "and ROUGE gives other scripts a zero."
    )


def looks_english(text: str) -> bool:
    """Whether the text looks like English; True when in doubt. It samples long texts, so its time is about constant."""
    if len(text) > 3 * _SAMPLE:
        text = " ".join(text[start : start + _SAMPLE] for start in (0, len(text) // 2, len(text) - _SAMPLE))
    text = text.lower()
    found = _ONLY_ENGLISH.findall(text)
    if len(set(found)) > 1 and _PLAINLY_ENGLISH * len(found) > len(text):  # other languages may share one word
        return True
    letters = [character for character in text if character.isalpha()]
    if 2 * sum(map(str.isascii, letters)) < len(letters):
        return False
    if len(letters) < _FEWEST_LETTERS:
        return True
    return sum(chance for language, chance in _identifier().rank(text) if language in _ENGLISH_LABELS) >= _LEAST_CHANCE


@cache
def _identifier() -> Any:
    """Load the language identifier. That takes a second and 100 MB, so ordinary English is recognized without it."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""NLTK's Punkt (Kiss and Strunk 2006). It has its own module so that NLTK loads only when a text is first split."""

import re

from summarizers.text import abbreviations
from summarizers.text.nltk_parts import nltk_module

_NLTK = nltk_module("nltk.tokenize.punkt")
_SEEN_IN_LOWER_CASE = 1 << 5  # Punkt's flag for a word that it has met, uncapitalized, inside a sentence
_PLAIN_STOP = re.compile(r"""(?:(?:[A-Za-z]+-)*+([A-Za-z]{2,}+)|\d++(?=\. [A-Z])|)[.?!](?: +[A-Za-z"]\S*|["'])""")


class _Abbreviations(set[str]):
    _DOTTED = re.compile(r"(?:[a-z]\.){1,6}[a-z]")

    def __contains__(self, word: object) -> bool:
        return super().__contains__(word) or bool(self._DOTTED.fullmatch(str(word)))


class _Contexts(dict[str, int]):
    """Punkt's orthographic contexts. Its own defaultdict would store every word that is ever looked up."""

    def __missing__(self, word: str) -> int:
        return _SEEN_IN_LOWER_CASE if word in abbreviations.STARTERS else 0


class Punkt(_NLTK.PunktSentenceTokenizer):  # type: ignore[misc, name-defined]
    """NLTK's Punkt, with our abbreviations in place of a trained model."""

    def __init__(self) -> None:
        parameters = _NLTK.PunktParameters()
        parameters.abbrev_types = _Abbreviations(abbreviations.GENERAL)
        parameters.ortho_context = _Contexts()
        super().__init__(parameters)

    def text_contains_sentbreak(self, text: str) -> bool:
        """Skip Punkt's slow check for the usual case, a stop after a plain non-abbreviation, where it always breaks."""
        if (plain := _PLAIN_STOP.fullmatch(text)) and (plain[1] or "").lower() not in abbreviations.GENERAL:
            return True
        return super().text_contains_sentbreak(text)

"""Split sentences into model tokens. Ordinary text and lower-cased Treebank-style text give the same tokens.

Words are runs of letters and digits, as ROUGE has them. Stops, dashes and apostrophes are dropped, because tokenizers
move and rewrite them; the marks in MARKS are kept.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from summarizers.text.nltk_parts import nltk_module

Tokens = Sequence[Sequence[str]]  # an article, as sentences of tokens

MARKS = (",", '"', ":", ";", "?", "!", "(", ")", "$", "%")

_TOKEN = re.compile(
    r"""\ ?(
      (?-i:[A-Za-z]++)(?=[ ,.])(?<!nnot|onna|anna|otta|emme|imme)  # a short cut for most words
    | (?<=\d[.,:])\d+                                       # 1.5million, as 1.5 million
    | (?:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b)|lem(?=me\b)|gim(?=me\b))
    | [^\W_]+(?=n['’]t\b)                                   # can't, as ca n't
    | (?:[^\W_]+[\u0300-\u036f\xad]*)+
    | -[lr][rsc]b- | `` | '' | [!?](?:\ ?[!?])* | ["“”„«»;()\[\]{}$£€¥₹%]
    | (?<!\d)[,:] | [,:](?!\d)
    | (?:(?<!\w)['‘’`]|['‘’`](?!\w))(?!(?:s|t|d|m|re|ve|ll)\b)  # a single quote, but no apostrophe
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SAME_MARK = {
    spelling: mark
    for mark, spellings in {
        '"': "`` '' ' ` ‘ ’ “ ” „ « »",
        "(": "[ { -lrb- -lsb- -lcb-",
        ")": "] } -rrb- -rsb- -rcb-",
        "$": "£ € ¥ ₹",
    }.items()
    for spelling in spellings.split()
}
_MARK_SET = frozenset(MARKS)
# Every suffix that Porter's rules touch ends in one of these. Many names don't, and the stemmer is slow.
_ENDINGS = ("s", "ed", "ing", "y", "i", "e", "al", "ul", "ll", "er", "ator", "ion", "ism", "ic", "nt", "ou")
_LONGEST_WORD = 100  # characters; longer tokens are not stemmed, and not cached, since they would swell the caches
CACHED_WORDS = 1 << 15  # a larger cache saves few misses, and every process holds its own


def tokenize(sentence: str) -> tuple[str, ...]:
    found = _TOKEN.findall(sentence)
    return tuple(map(_plain if max(map(len, found), default=0) <= _LONGEST_WORD else _normalize, found))


def word_spans(sentence: str) -> list[tuple[int, int]]:
    """Where each of words(tokenize(sentence)) lies in the sentence."""
    return [match.span(1) for match in _TOKEN.finditer(sentence) if _normalize(match[1]) not in _MARK_SET]


def words(tokens: Iterable[str]) -> list[str]:
    return [token for token in tokens if token not in _MARK_SET]


def stems(tokens: Iterable[str]) -> list[str]:
    found = words(tokens)
    return list(map(_porter if max(map(len, found), default=0) <= _LONGEST_WORD else stem, found))


def stem(word: str) -> str:
    """Porter's stem of a token, with short words left alone as in ROUGE."""
    return _porter(word) if len(word) <= _LONGEST_WORD else word


@lru_cache(maxsize=CACHED_WORDS)
def _porter(word: str) -> str:
    return str(_stemmer().stem(word)) if len(word) > 3 and word.endswith(_ENDINGS) else word


@cache
def _stemmer() -> Any:
    return nltk_module("nltk.stem.porter").PorterStemmer()


def _normalize(token: str) -> str:
    return (_plain if len(token) <= _LONGEST_WORD else _plain.__wrapped__)(token)


@lru_cache(maxsize=CACHED_WORDS)
def _plain(token: str) -> str:
    token = token.lower()
    if token[0] in "!?":
        return token[0]
    if token in _SAME_MARK or token.isascii():
        return _SAME_MARK.get(token, token)
    # A character at a time, since normalizing sorts a run of accents in quadratic time.
    parts = "".join(unicodedata.normalize("NFKD", character) for character in token)
    return "".join(filter(str.isalnum, parts)).lower() or token

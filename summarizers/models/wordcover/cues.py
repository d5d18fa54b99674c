"""Phrases and headings with which writers of any genre flag their main point. They are matched on lower-case words."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from summarizers.text.tokens import Tokens

_PIECE = r"(?:paper|study|article|work|report|post|guide|tutorial|chapter|essay|letter|review|book|talk|proposal)"
_ADVERBS = r"(?:(?:would|will|shall|have|also|too|now|here|first|thus|therefore|accordingly|\w+ly)\ ){0,3}"
_CASE = r"(?:appeal|judgment|petition|motion|conviction|application)s?"
PURPOSE, DECISION, CONCLUSION = range(3)
_PHRASES = [
    re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for pattern in (
        rf"""\ (?: (?:in\ )?(?:this|the\ present|the\ current)\ {_PIECE}\ (?:,\ )?(?:we|i|you|will|\w+[^\Wsau]s)
        | (?:we|i)\ {_ADVERBS}(?:propose|present|introduce|describe|report|show|demonstrate|argue|investigated?|aimed)
        | here\ (?:,\ )?we | (?:aim|purpose|goal|objective)s?\ of\ (?:this|our|the\ present)
        | our\ (?:aim|purpose|goal|objective)\ (?:is|was)
        | (?:i\ a?m|we\ a?re)\ writing | (?:i|we)\ write\ (?:today\ )?to | you\ (?:wi)?ll\ learn
        | (?:pleased|happy|excited|proud|delighted|thrilled|regret|sorry)\ to\ (?:announce|share|introduce|inform)
        | today\ (?:announced|announces|(?:,\ )?(?:i|we)) | announced\ today
        | (?:this|these)\ (?:appeal|case)s?\ (?:concerns?|raises?|arises?|turns?|(?:is|are)\ (?:about|concerned))
        | (?:issue|question)s?\ (?:\w+\ ){{0,4}}(?:in|on|by)\ (?:this|these)\ (?:appeal|case)s? | question\ presented
        | (?:colleagues|co\ workers|researchers|scientists)\ (?:\w+\ ){{0,20}}(?:report|describe)
        | (?:i|we)\ (?:urge|call\ (?:up)?on|recommend\ that) )\ """,
        rf"""\ (?: (?:i|we)\ {_ADVERBS}
          (?: (?:allow|dismiss|affirm|reverse|vacate|quash|uphold|grant|deny)\ (?:\w+\ ){{0,4}}{_CASE}
            | (?:affirm|reverse|vacate)(?=\ $|\ and\ remand|\ in\ part) | hold\ that )
        | {_CASE}\ (?:of\ (?:\w+\ ){{1,8}})?
          (?:is|are|(?:must|should|will|falls\ to)\ {_ADVERBS}be)\ {_ADVERBS}
          (?:allowed|dismissed|affirmed|reversed|vacated|granted|denied|quashed)
        | (?:unanimously|court|majority(?:\ \w+){{0,4}})\ (?:allows|dismisses|holds) | held\ :
        | (?:committee|board|council|mpc)\ (?:\(\ \w+\ \)\ )?(?:has\ |today\ |\w+ly\ ){{0,2}}
          (?:decided|voted)\ (?:\w+\ ){{0,7}}to )\ """,
        r"""\ (?: in\ (?:conclusion|summary|short) | to\ (?:conclude|sum\ up|summari[sz]e) | taken\ together | tl\ ;\ dr
        | we\ (?:conclude|found|find)\ that | bottom\ line | tldr
        | our\ (?:results|findings|data|study|experiments)\ (?:show|suggest|indicate|demonstrate|reveal)s? )\ """,
    )
]
_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:introduction|overview)\b",
        r"\b(?:conclusions?|concluding|disposal|disposition|outcome|decision)\b",
        r"\b(?:discussion|results|findings)\b",
        r"\b(?:methods?|materials|related|previous|background|experiments?|appendix|facts)\b",
    )
]
_OWN_SUMMARY = re.compile(
    r"(?:\d+ )?(?:abstract|(?:executive )?summary|synopsis|syllabus|held|holding|tl ; dr|tldr|in brief|at a glance"
    r"|key (?:points|findings|takeaways|messages))(?: :|$)"
)
PHRASE_KINDS, HEADING_KINDS = len(_PHRASES), len(_HEADINGS)


def phrases(article: Tokens) -> NDArray[np.bool_]:
    """Return a (sentence, kind) mask of the sentences that state a purpose, a decision or a conclusion."""
    lines = [f" {' '.join(sentence)} " for sentence in article]
    text, ends = "\n".join(lines), np.cumsum([len(line) + 1 for line in lines])
    found = np.zeros((len(lines), PHRASE_KINDS), dtype=bool)
    for kind, pattern in enumerate(_PHRASES):
        found[ends.searchsorted([match.start() for match in pattern.finditer(text)], "right"), kind] = True
    return found


def heading_kinds(heading: str) -> list[bool]:
    """Return whether the heading marks an introduction, a conclusion, results, and methods or background."""
    return [bool(pattern.search(heading)) for pattern in _HEADINGS]


def is_own_summary(heading: str, sentence: Sequence[str]) -> bool:
    """Whether the document itself offers the sentence as a summary: under "Abstract", say, or after "Held:"."""
    return bool(_OWN_SUMMARY.match(heading) or _OWN_SUMMARY.match(" ".join(sentence[:4])))

"""Score terms that ROUGE lacks: gains for stating the main point and costs for reading badly.

They are in units of expected ROUGE, so 0.01 is one point. They are costs and not bans, so any length can still be met.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from summarizers.models.wordcover.antecedents import Kind, Need
from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.features import Ints
from summarizers.text.document import Sentence
from summarizers.text.layout import is_finished
from summarizers.text.tokens import stems, words

# The costs of a sentence that is a fragment (short, unfinished or ending in a colon), is a caption, has half of a
# quotation, is a question, points elsewhere (to a table, a figure or "the following"), or has code, formulas or URLs.
FRAGMENT, CAPTION, HALF_QUOTE, QUESTION, POINTS_AWAY, SYMBOLS = 0.03, 0.01, 0.012, 0.01, 0.02, 0.03
ASIDE = 0.06  # for a sentence about the publication and not its subject: a correction, thanks or a call to action
# The costs of two picks that are near-duplicates, and of opening on a sentence that needs an earlier one.
NEAR_DUPLICATE, BAD_OPENING = 0.04, 0.08
# The cost of a pick whose antecedent is in no other pick, for each kind of dependency.
UNMET = {
    Kind.PRONOUN: 0.08,
    Kind.DEMONSTRATIVE: 0.04,
    Kind.QUOTATION: 0.03,
    Kind.DEFINITE: 0.02,
    Kind.DOUBTFUL: 0.02,
    Kind.CONNECTIVE: 0.015,
    Kind.SURNAME: 0.005,
}
COMMON = 0  # the item that stands for every common stem
_SHORTEST, _LONGEST = 6, 55  # words
EXTRA_WORD = 0.0004  # for each word past _LONGEST; such a sentence is hard to read, and often a quoted rule or a list
_DUPLICATE_OVERLAP = 0.7  # near-duplicates share this much of the shorter sentence's uncommon stems
_MOST_SOURCES = 6  # the most antecedent sentences tracked for one need

_CAPTION = re.compile(
    r"[(,] ?(?i:(?:pictured|seen here)\b|(?<!,)(?<!, )(?:left|right|above|below|centre|center|inset) ?[),])"
)
_OPENS_CAPTION = re.compile(r"pictured\b", re.IGNORECASE)
_CROSS_REFERENCE = re.compile(
    r"(?<![(;] )(?<!\( see )\b(?:table|figure|fig|section|equation|eq|appendix|algorithm) \d\b(?! of the \w+ act| \()"
    r"|\b(?:as follows|the following|(?:next|previous|last) section"
    r"|(?:see|shown|described|discussed|listed) (?:above|below))"
)
_ASIDE = re.compile(
    r"""(?:\(\ )?(?:
      (?:correction|clarification|editors?\ (?:s\ )?note|disclosure|disclaimer)\ (?:[^:]{0,25}\ )?:
    | (?:an\ earlier|a\ previous)\ version\ of\ this
    | this\ (?:\w+\ )?(?:article|story|post|piece|essay)\ (?:(?:was|is|has\ been)\ )?
      (?:originally|first|updated|corrected|republished|reprinted|cross\ posted)
    | (?:(?:my|our|many|special|a\ big|finally\ ,)\ )?(?:thanks\ (?:go|are\ due|for|again)|thank\ you)
    | (?:many|special|huge)\ thanks | (?:i|we)\ (?:would\ like\ to\ |d\ like\ to\ |want\ to\ |also\ )*thank
    | (?:please\ )?(?:read\ (?:the\ full|more|on|our)|check\ out|stay\ tuned|let\ us\ know|contact\ us|feel\ free)
    | for\ (?:more|further|additional|full|a\ (?:full\ )?list\ of)\ .*\b(?:see|visit|read|check|contact|go\ to)
    | to\ (?:learn|find\ out|read)\ more
    | the\ (?:views|opinions)\ expressed\ (?:in\ this|here|are) )\ """,
    re.VERBOSE,
)
# A clause with no main one ("Because no one else will."), or a speech tag that was split from its quotation.
_INCOMPLETE = re.compile(
    r"(?:because|although|whereas|which) [^,:;?]*$"
    r"|(?:\w+ ){1,3}(?:said|says|asked|asks|added|recalls|recalled)(?: \w+ing)?(?: at the time)? ?$"
)
_SYMBOL = re.compile(r"[={}|\\<>^_∈∑∏≤≥→]|https?:")


class Costs(NamedTuple):
    """The costs of the candidate sentences, which are in document order. A gain is a negative cost."""

    alone: NDArray[np.float64]
    opening: NDArray[np.float64]  # for being the summary's first
    together: Callable[[Ints], NDArray[np.float64]]  # (pick, candidate): for having both
    unmet: NDArray[np.float64]  # for being in a set without any of its sources
    sources: Ints  # (candidate, source): earlier candidates, padded with the number of candidates

    @classmethod
    def none(cls, candidates: int) -> "Costs":
        zeros, sources = np.zeros(candidates), np.full((candidates, 1), candidates)
        return cls(zeros, zeros, lambda picks: np.zeros((len(picks), candidates)), zeros, sources)

    @classmethod
    def of(
        cls, candidates: Mapping[int, Sentence], needs: Sequence[Need | None], gains: NDArray[np.float64], content: Bags
    ) -> "Costs":
        """Compute the candidates' costs. `content` has each one's uncommon stems, and the item COMMON for the rest."""
        uncommon = content.items != COMMON
        sizes = content.sum(uncommon[content.columns])

        def together(picks: Ints) -> NDArray[np.float64]:
            shared = content.sum(np.logical_and(content.rows(picks), uncommon).take(content.columns, 1))
            return np.asarray(
                NEAR_DUPLICATE * (shared >= _DUPLICATE_OVERLAP * np.maximum(np.minimum(sizes[picks, None], sizes), 4))
            )

        flaws = np.array([_sentence_cost(sentence) for sentence in candidates.values()])
        gains = np.where(flaws < FRAGMENT, gains, np.minimum(gains, 0))  # A fragment, or worse, earns no gain.
        unmet = np.array([UNMET[need.kind] if need else 0.0 for need in needs])
        opening = np.array([BAD_OPENING * bool(need and need.kind != Kind.DOUBTFUL) for need in needs])
        return cls(flaws - gains, opening, together, unmet, _sources(candidates, needs))

    def of_needs(self, members: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Return (set, candidate) costs: the candidate's own unmet need, minus the members' needs that it meets."""
        padded = np.pad(members, ((0, 0), (0, 1)))
        unmet = self.unmet * ~padded[:, self.sources].any(-1)
        sets, waiting = np.nonzero(unmet * members)
        met = np.zeros(padded.shape)
        np.add.at(met, (sets[:, None], self.sources[waiting]), self.unmet[waiting, None])
        return unmet - met[:, :-1]


def _sources(candidates: Mapping[int, Sentence], needs: Sequence[Need | None]) -> Ints:
    places = {index: place for place, index in enumerate(candidates)}
    holders: dict[str | None, list[int]] = {need.stem: [] for need in needs if need and need.stem}
    sources = np.full((len(places), _MOST_SOURCES), len(places))
    for place, (sentence, need) in enumerate(zip(candidates.values(), needs, strict=True)):
        if need:
            near = [places[index] for index in need.sources if index in places]
            found = list(dict.fromkeys(near + holders.get(need.stem, [])[:_MOST_SOURCES]))[:_MOST_SOURCES]
            sources[place, : len(found)] = found
        for stem in holders.keys() & stems(sentence.tokens) if holders else ():
            holders[stem].append(place)
    return sources


def _sentence_cost(sentence: Sentence) -> float:
    text, line = sentence.summary_line, " ".join(sentence.tokens)
    is_short = len(words(sentence.tokens)) < _SHORTEST
    fragment = is_short or not is_finished(text) or text.endswith(":") or _INCOMPLETE.match(line)
    return (
        FRAGMENT * bool(fragment)
        + ASIDE * bool(_ASIDE.match(f"{line} "))
        + CAPTION * bool(_CAPTION.search(text) or _OPENS_CAPTION.match(text))
        + HALF_QUOTE * (sum(map(text.count, '"“”')) % 2)
        + QUESTION * text.endswith("?")
        + POINTS_AWAY * bool(_CROSS_REFERENCE.search(line))
        + EXTRA_WORD * max(0, sentence.length - _LONGEST)
        + SYMBOLS * (len(_SYMBOL.findall(text)) > 1)
    )

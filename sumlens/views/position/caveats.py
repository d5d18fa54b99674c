"""Why a corpus's positional bias can't be taken at face value."""

from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

from sumlens.views.measured.tables import listed
from summarizers.evaluation.results import Row

_FEWEST_ARTICLES, _FEWEST_SENTENCES = 100, 10
_CUT, _HEADLINE, _FEW, _SHORT = "lead cut out", "headlines", "few articles", "short articles"
_MEANINGS = {
    _CUT: "XSum cut the first sentence out of each article to serve as its summary, so the bias of news is hidden.",
    _HEADLINE: "The article is whole, but its summary is only its headline, so the oracle takes one sentence.",
    _FEW: f"With under {_FEWEST_ARTICLES}, chance alone leaves parts empty, so PosBias reads too low.",
    _SHORT: f"With under {_FEWEST_SENTENCES} sentences, each spans several parts, so the picks look too even.",
}
_BY_CORPUS = {"BBC": _CUT} | dict.fromkeys(["Uncut BBC", "US news", "Reuters", "Wikinews"], _HEADLINE)


def by_corpus(corpora: Iterable[Row]) -> dict[str, list[str]]:
    """Return each corpus's caveats, given the rows of the corpora table. Corpora without any are left out."""
    found = {}
    for row in corpora:
        sizes = {_FEW: row["articles"] < _FEWEST_ARTICLES, _SHORT: row["article_sentences"] < _FEWEST_SENTENCES}
        caveats = [_BY_CORPUS.get(row["corpus"]), *(caveat for caveat, holds in sizes.items() if holds)]
        found[row["corpus"]] = list(filter(None, caveats))
    return {corpus: caveats for corpus, caveats in found.items() if caveats}


def explain(found: Mapping[str, Sequence[str]]) -> None:
    lines = [
        f"\\* **{caveat.capitalize()}** ({listed(corpora)}). {meaning}"
        for caveat, meaning in _MEANINGS.items()
        if (corpora := [corpus for corpus in found if caveat in found[corpus]])
    ]
    st.caption("  \n".join(lines))

"""The papers' claims with our verdicts, and the rebuilt table behind each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from sumlens.views.benchmarks import rebuilt
from sumlens.views.measured import tables
from sumlens.views.measured.tables import with_interval
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import Row

_EVERY = "Every claim"
_SHADES = {"holds": "sl-above", "reversed": "sl-below"}


def show() -> None:
    papers = originals()
    results = {name: tables.shipped(name) for name in papers}
    headings = {name: f"{results[name].title}: {paper.source}" for name, paper in papers.items()}
    claims = {name: paper.beside("claims", results[name].tables["claims"].rows) for name, paper in papers.items()}
    counts = Counter(row["verdict"] for rows in claims.values() for row in rows)
    st.markdown(
        f"We trained the models of {len(papers)} of the papers' experiments anew, at a small size. Of the "
        f"{counts.total()} claims behind them, **{counts['holds']} hold**, **{counts['reversed']} are reversed**, "
        f"**{counts['within noise']} are within noise** and **{counts['not tested']} are not tested**. "
        "A verdict at this size doesn't refute one at the papers'."
    )
    st.caption(
        "Unless a claim names the paper's loss, Zhong et al.'s architectures also learn from ROUGE, without which "
        "small ones don't beat Lead. Reinforcement learning and Shi et al.'s tables use the papers' losses alone. "
        "A claim is not tested if its model doesn't beat random picks and its own untrained network. "
        "docs/replication.md has the method."
    )
    name = st.selectbox(
        "Experiment", [_EVERY, *papers], format_func=lambda name: headings.get(name, name), key="rebuilt",
        width=720, persist_state="session",
    )  # fmt: skip
    shown = list(papers) if name == _EVERY else [name]
    tables.say_if_outdated(*(results[one] for one in shown))
    st.html(_table({headings[one]: claims[one] for one in shown}))
    st.caption(results[shown[0]].tables["claims"].method)
    if name == _EVERY:
        tables.download([{"experiment": one} | row for one in shown for row in claims[one]], "claims")
    else:
        rebuilt.show(results[name], papers[name])


def _table(groups: Mapping[str, Sequence[Row]]) -> str:
    published = any(row["published_difference"] is not None for rows in groups.values() for row in rows)
    body = "".join(
        f'<tr><th class="sl-source" colspan="6">{escape(heading)}</th></tr>'
        + "".join(_row(row, published) for row in rows)
        for heading, rows in groups.items()
    )
    theirs = '<th class="sl-theirs">Published</th>' if published else ""
    return (
        '<div class="sl-scroll"><table class="sl-table sl-beside sl-claims"><thead><tr><th></th><th>Verdict</th>'
        '<th>Measure</th><th class="sl-ours">Difference here</th><th class="sl-ours">Seed spread</th>'
        f"{theirs}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _row(row: Row, published: bool) -> str:
    figure = "no figure" if row["published_difference"] is None else f"{row['published_difference']:+.2f}"
    theirs = f'<td class="sl-theirs">{figure}</td>' if published else ""
    spread = "not measured" if row["spread"] is None else f"{row['spread']:.2f}"
    note = f"<br><small>{escape(row['note'])}</small>" if row["note"] else ""
    return (
        f'<tr><th>{escape(row["text"])}{note}</th><td class="{_SHADES.get(row["verdict"], "")}">{row["verdict"]}</td>'
        f'<td>{escape(row["measure"])}</td><td class="sl-ours">{with_interval(row, "difference", "+.2f")}</td>'
        f'<td class="sl-ours">{spread}</td>{theirs}</tr>'
    )

"""The docs' tables, as made from the results files. Each stands between <!-- table: NAME --> and <!-- end -->."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sumlens.exports import lines_of, markdown
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import Column, Results, Row, Table, read_results
from summarizers.text.document import TEXT_VERSION
from training.experiments.corpora import NEWS
from training.experiments.update import changed_models

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
_ROUGE = ("rouge1", "rouge2", "rougeLsum")
_HEADLINE_MODELS = ("wordcover", "lstm-pointer-bert-rl", "deepchannel", "lead", "lexrank")


def rewritten(page: str) -> str:
    """The page with each of its tables made afresh."""
    return _BLOCK.sub(lambda block: f"{block[1]}{TABLES[block[2]]()}\n{block[3]}", page)


def _source(*measured: Results) -> str:
    """Where the figures come from, and whether they lag behind what ships."""
    notes = []
    for results in measured:
        notes.append(f"From `{results.command.removesuffix(' --preset cpu')}`, text version {results.text_version}.")
        if results.text_version != TEXT_VERSION:
            notes.append(f"Today's is {TEXT_VERSION}.")
        if changed := changed_models(results):
            notes.append(
                f"It predates today's {'preset' if results.recipes else 'checkpoint'} of {', '.join(changed)}."
            )
    return f"<sub>{' '.join(notes)}</sub>"


def _shown(table: Table, keys: Sequence[str] = (), without_intervals: Sequence[str] = ()) -> str:
    rows = [row | {f"{key}_low": None for key in without_intervals} for row in table.rows]
    return markdown(lines_of(rows, {key: table.columns[key] for key in keys or table.columns}))


def _table(name: str, key: str, keys: Sequence[str] = (), without_intervals: Sequence[str] = ()) -> str:
    results = read_results(name)
    return f"{_shown(results.tables[key], keys, without_intervals)}\n\n{_source(results)}"


def _on_news(main: Results, lengths: Iterable[str]) -> list[Row]:
    rows = [row for row in main.tables["scores"].rows if row["corpus"] == NEWS]
    return [row for at in lengths for row in sorted(rows, key=lambda row: -row["rouge1"]) if row["sentences"] == at]


def _cnndm() -> str:
    main = read_results("main")
    rows = [row for row in _on_news(main, ["3", "own"]) if row["sentences"] == "3" or row["model"] != "lead"]
    table = replace(main.tables["scores"], rows=rows)
    return f"{_shown(table, ['model', 'sentences', *_ROUGE, 'rouge1_gain'], _ROUGE)}\n\n{_source(main)}"


def _headline() -> str:
    main, readers = read_results("main"), read_results("readers")
    scores, measures = main.tables["scores"], readers.tables["readers"]
    rouge, reader = ({row["model"]: row for row in rows} for rows in (_on_news(main, ["3"]), measures.rows))
    table = Table("", "", scores.columns | measures.columns, [rouge[name] | reader[name] for name in _HEADLINE_MODELS])
    figures = ["main_point", "stray_pronouns", "salient_entities", *_ROUGE]
    return f"{_shown(table, ['model', *figures], figures)}\n\n{_source(readers, main)}"


def _abstractive() -> str:
    """A row for each measure and a column for each system."""
    results = read_results("abstractive")
    scores, times = results.tables["scores"], results.tables["time"]
    keys = ["model", "articles", *_ROUGE, "bertscore", "coverage", "support", "copying_new_bigrams", "repetition"]
    columns = {key: (scores.columns | times.columns)[key] for key in (*keys, "words", "cut", "ms")}
    lines = lines_of([row | timed for row, timed in zip(scores.rows, times.rows, strict=True)], columns)
    return f"{markdown(list(zip(*lines, strict=True)))}\n\n{_source(results)}"


def _verdicts(name: str) -> str:
    results, published = read_results(name), originals()[name].claims
    table = results.tables["claims"]
    rows = [row | {"paper": published.get(row["claim"])} for row in table.rows]
    table = replace(table, rows=rows, columns=table.columns | {"paper": Column("Paper", 2, True)})
    measure = ["measure"] if {row["measure"] for row in rows} != {"ROUGE-1"} else []
    return f"{_shown(table, ['text', 'verdict', *measure, 'difference', 'spread', 'paper'])}\n\n{_source(results)}"


def _verdict_counts() -> str:
    counts = Counter(row["verdict"] for name in originals() for row in read_results(name).tables["claims"].rows)
    return (
        f"Of the papers' {counts.total()} claims, at a small size, {counts['holds']} hold, {counts['reversed']} are "
        f"reversed, {counts['within noise']} are within noise and {counts['not tested']} are not tested."
    )


def _both_scorers() -> str:
    results = read_results("data-efficiency")
    table = results.tables["scores"]
    theirs = {row["model"]: row["rouge1"] for row in results.tables.get("authors-scores", replace(table, rows=[])).rows}
    rows = [row | {"theirs": theirs.get(row["model"])} for row in table.rows]
    table = replace(table, rows=rows, columns=table.columns | {"theirs": Column("By the authors' scorer", 2)})
    return f"{_shown(table, ['model', 'articles', 'rouge1', 'theirs'])}\n\n{_source(results)}"


TABLES: dict[str, Callable[[], str]] = {
    "headline": _headline,
    "readers": partial(_table, "readers", "readers", without_intervals=["words"]),
    "picks": partial(_table, "readers", "picks"),
    "own-lengths": partial(_table, "readers", "lengths", without_intervals=["opening"]),
    "genres": partial(_table, "readers", "genres", without_intervals=["rouge1"]),
    "cnndm": _cnndm,
    "pairs": partial(_table, "main", "pairs", ["change", "model", "sentences", "against", "rouge1"]),
    "sizes": partial(_table, "main", "models"),
    "ablation": partial(_table, "ablation", "scores", ["model", *_ROUGE, "picks"], _ROUGE[1:]),
    "queries": partial(_table, "queries", "queries", without_intervals=["rouge1"]),
    "attention": partial(_table, "attention", "attention"),
    "metrics": partial(
        _table,
        "metrics",
        "correlations",
        ["measure", "references", "summeval_relevance", "summeval_consistency", "realsumm_litepyramid_recall"],
    ),
    "abstractive": _abstractive,
    "seeds": partial(_table, "seeds", "spread"),
    "verdict-counts": _verdict_counts,
    "data-efficiency-scores": _both_scorers,
    **{name: partial(_verdicts, name) for name in originals()},
}

"""The experiments that set the metrics against people, and an abstractive model against ours."""

import json
from pathlib import Path

import pytest

from summarizers.evaluation.metrics import METRICS
from summarizers.evaluation.results import read_results
from summarizers.evaluation.systems.abstractive import Abstractive
from training.experiments import abstractive
from training.experiments.catalogue import chosen

ARTICLE = "The river rose at dawn. Boats broke loose from the quay. Nobody was hurt."
OUTPUTS = ["The river rose at dawn.", "The river fell.", "Cats sleep all day long, mostly."]


@pytest.fixture
def measure(sumlens, tmp_path, monkeypatch):
    """Runs an experiment on these rows, with zeros from the metrics that would download a model."""
    monkeypatch.setenv("SUMLENS_CACHE", str(tmp_path / "cache"))

    def zeros(metric, article, document, summaries):
        return [[0.0] * len(metric.columns) for _ in summaries]

    for name in ("bertscore", "support"):
        monkeypatch.setattr(METRICS[name], "score", zeros)

    def run(name, rows):
        for folder in ("cnndm", "ratings/summeval"):
            (tmp_path / "data" / folder).mkdir(parents=True, exist_ok=True)
            (tmp_path / "data" / folder / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
        status, out, errors = sumlens("experiment", name, "--data", tmp_path / "data", "--out", tmp_path / "out")
        return errors if status else read_results(name, Path(out.strip()).parent).tables

    return run


def rated(*ratings):
    systems = [{"output": text, "ratings": {"relevance": one}} for text, one in zip(OUTPUTS, ratings, strict=True)]
    return {"article": ARTICLE, "references": [OUTPUTS[0], OUTPUTS[2]], "systems": systems}


def test_a_correlation_is_within_an_article_and_one_rated_all_alike_is_left_out(measure):
    found = measure("metrics", [rated(3, 2, 1), rated(50, 30, 40), rated(4, 4, 4)])
    rows = {(row["key"], row["references"]): row for row in found["correlations"].rows}
    first = rows["rouge1", "the first"]
    assert [first[f"summeval_relevance{end}"] for end in ("", "_low", "_high")] == [0.75, 0.5, 1]
    assert rows["rouge1", "all: the best"]["summeval_relevance"] == pytest.approx(3**0.5 / 4, abs=1e-3)
    assert rows["bertscore", "the first"]["summeval_relevance"] == 0
    assert {key for key, _ in rows} > {key for kind in METRICS.values() for key in kind.columns}
    assert next(row for row in found["differences"].rows if row["key"] == "bertscore")["summeval_relevance"] == -0.75


def test_ratings_in_another_layout_get_a_message(measure):
    assert 'each line needs "systems"' in measure("metrics", [{"article": ARTICLE, "summary": "It rose."}])


def test_the_abstractive_model_writes_only_once_and_only_when_named(measure, tiny_bart, monkeypatch):
    monkeypatch.setattr(abstractive, "SYSTEM", f"hf:{tiny_bart}")
    rows = [{"article": text, "summary": OUTPUTS[0]} for text in (ARTICLE, " ".join([ARTICLE, *OUTPUTS] * 3))]
    first = measure("abstractive", rows)
    assert [row["model"] for row in first["scores"].rows] == [f"hf:{tiny_bart}", "wordcover", "lead"]
    assert first["against"].rows[1]["coverage_gain"] == first["scores"].rows[2]["rouge1_gain"] == 0
    assert first["time"].rows[0]["cut"] > 0 == first["time"].rows[1]["cut"]

    monkeypatch.setattr(Abstractive, "summarize", None)
    again = measure("abstractive", rows)
    assert (again["scores"], again["time"].rows[0]) == (first["scores"], first["time"].rows[0])
    assert "abstractive" not in chosen(["all"]) and "abstractive" in chosen(["all", "abstractive"])

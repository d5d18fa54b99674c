import gzip
import json

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from sumlens.samples import samples
from summarizers import InputError
from summarizers.evaluation import bootstrap
from summarizers.evaluation.corpus import read_corpus
from summarizers.evaluation.rouge import METRICS, rouge

ROWS = [
    {"id": "a", "domain": "cnn", "article": "Rain fell. Roads shut. Cats slept. Dogs ran.", "summary": "Rain fell."},
    {"id": "b", "domain": "mail", "article": "Wind blew. Trees fell. Cats slept. Dogs ran.", "summary": "Trees fell."},
]


@pytest.fixture
def evaluate(sumlens):
    return lambda *arguments: json.loads(sumlens("evaluate", *arguments, "--json")[1])


def test_rouge_is_rouge_scores_own():
    summary, reference = samples()["Research"].reference, samples()["News"].reference
    theirs = RougeScorer(METRICS, use_stemmer=True).score(reference, summary)
    assert rouge(summary, [reference]) == [100 * theirs[metric].fmeasure for metric in METRICS]


def test_a_reference_without_line_breaks_is_split():
    assert rouge("Dogs ran.\nCats slept.", ["Cats slept. Dogs ran."]) == pytest.approx([100, 200 / 3, 100])


def test_each_metric_takes_its_best_reference():
    assert rouge("a b c d", ["d c b a", "a b x y"])[:2] == pytest.approx([100, 100 / 3])


def test_the_interval_is_about_two_standard_errors():
    scores = np.random.default_rng(1).normal(40, 10, (400, 1))
    assert bootstrap.interval(scores)[0] == pytest.approx(scores.mean() + np.array([-1, 1]), abs=0.15)


def test_scores_and_the_paired_difference_from_lead(evaluate, jsonl):
    lead, oracle = evaluate(jsonl(ROWS), "-m", "lead", "-m", "oracle", "-n", 1)
    assert (lead["model"], lead["articles"], lead["rouge1"], oracle["rouge1"]) == ("lead", 2, 50, 100)
    assert lead["intervals"]["rouge1"] == [0, 100]
    assert lead["versus_lead"]["intervals"]["rouge1"] == [0, 0]
    assert oracle["versus_lead"]["rouge1"] == 50
    assert "|sentences:1|" in lead["signature"]


@pytest.mark.parametrize("counts", ["cnn=1,mail=2", "2, CNN=1"])
def test_a_count_for_each_domain(evaluate, jsonl, counts):
    domains = evaluate(jsonl(ROWS), "-m", "lead", "-n", counts)[0]["domains"]
    assert [domains["cnn"]["rouge1"], domains["mail"]["rouge1"]] == pytest.approx([100, 200 / 3], abs=1e-3)


def test_what_batch_writes_scores_as_its_model_does(sumlens, evaluate, jsonl, tmp_path):
    sumlens(
        "batch",
        jsonl([{"id": row["id"], "article": row["article"]} for row in reversed(ROWS)]),
        "-o",
        tmp_path / "out.jsonl",
        "-m",
        "lead",
        "-n",
        2,
    )
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert first == {"id": "b", "summary": "Wind blew.\nTrees fell.", "indices": [0, 1]}
    lead, saved = evaluate(jsonl(ROWS), "-m", "lead", "-n", 2, "--predictions", tmp_path / "out.jsonl")
    assert saved == lead | {"model": "out"}


def test_a_corpus_as_people_save_it(tmp_path):
    path = tmp_path / "TEST.JSONL.GZ"
    path.write_bytes(
        gzip.compress('\ufeff{"Article": "Café.", "SUMMARY": "x", "references": ["y", "z"]}\r\n\r\n'.encode())
    )
    assert [(row.id, row.text, row.references) for row in read_corpus(tmp_path)] == [(1, "Café.", ("y", "z"))]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"[1]", "found a list"),
        (b"\xff", "not UTF-8"),
        (b'{"text": "x"}', 'no "article"'),
        (b'{"article": 3}', "not text"),
        (b'{"article": "..."}', "no words"),
        (b'{"article": "x"}', 'no "summary"'),
        (b'{"article": "x", "references": "y"}', "list of texts"),
    ],
)
def test_a_bad_row_is_named(jsonl, row, cause):
    path = jsonl(ROWS)
    path.write_bytes(path.read_bytes() + row)
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        list(read_corpus(path))

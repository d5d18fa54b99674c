import json

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from sumlens.samples import samples
from summarizers.evaluation import bootstrap
from summarizers.evaluation.metrics.rouge import ROUGE_KEYS, rouge

ROWS = [
    {"id": "a", "domain": "cnn", "article": "Rain fell. Roads shut. Cats slept. Dogs ran.", "summary": "Rain fell."},
    {"id": "b", "domain": "mail", "article": "Wind blew. Trees fell. Cats slept. Dogs ran.", "summary": "Trees fell."},
]


@pytest.fixture
def evaluate(sumlens):
    return lambda *arguments: json.loads(sumlens("evaluate", *arguments, "--json")[1])


def test_rouge_is_rouge_scores_own():
    summary, reference = samples()["Research"].reference, samples()["News"].reference
    theirs = RougeScorer(ROUGE_KEYS, use_stemmer=True).score(reference, summary)
    assert rouge(summary, [reference]) == [100 * theirs[metric].fmeasure for metric in ROUGE_KEYS]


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


def test_recall_cuts_both_sides_at_the_byte_limit():
    summary, reference = "aa bb cc dd ee", "aa xx bb yy ee"
    assert rouge(summary, [reference], byte_limit=8)[0] == pytest.approx(200 / 3)
    assert rouge("aa", [reference], byte_limit=275)[0] == pytest.approx(20)
    assert rouge("\u20ac\u20ac aa", ["aa"], byte_limit=5)[0] == 0  # bytes, not characters


def test_recall_takes_the_reference_with_the_best_recall_or_the_mean():
    references = ["a", "a b c x"]  # the second has the better F1
    assert rouge("a b c d", references, byte_limit=75)[0] == 100
    assert rouge("a b c d", references, byte_limit=75, mean=True)[0] == 87.5


def test_the_signature_names_only_what_is_turned_on(evaluate, jsonl):
    plain, changed = (
        evaluate(jsonl(ROWS), "-m", "lead", *flags)[0]["signature"].split("|")
        for flags in ([], ["--bytes", 75, "--references", "mean", "--block-trigrams"])
    )
    assert plain[1:5] == ["stem:yes", "references:best", "sentences:own", "boilerplate:skipped"]
    assert set(changed) - set(plain) == {"recall:75-bytes", "references:mean", "trigrams:blocked"}


def test_trigram_blocking_reaches_the_models_but_not_the_baseline(sumlens, evaluate, jsonl, tmp_path):
    corpus = jsonl([{"article": "The dam broke today. The dam broke again. Cats slept.", "summary": "Cats slept."}])
    sumlens("batch", corpus, "-o", tmp_path / "out.jsonl", "-m", "lead", "-n", 2, "--block-trigrams")
    assert json.loads((tmp_path / "out.jsonl").read_text())["indices"] == [0, 2]
    assert evaluate(corpus, "-m", "lead", "-n", 2, "--block-trigrams")[0]["versus_lead"]["rouge1"] == 50


def test_rows_that_are_left_out_are_counted_and_listed(sumlens, jsonl):
    corpus = jsonl([ROWS[0], {"article": "No summary.", "summary": ""}, ROWS[1]])
    status, out, err = sumlens("evaluate", corpus, "-m", "lead")
    assert status == 0
    assert "Articles: 2. Rows left out: 1." in out
    assert err == f'Left out 1 row that could not be used:\n  {corpus}, line 2: "summary" is empty.\n'


def test_columns_can_be_named(evaluate, jsonl):
    corpus = jsonl([{"Body": "Rain fell.", "gist": "Rain fell.", "site": "x"}])
    flags = ["--article-column", "body", "--summary-column", "GIST", "--domain-column", "site"]
    assert evaluate(corpus, "-m", "lead", *flags)[0]["domains"]["x"]["rouge1"] == 100

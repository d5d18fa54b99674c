import numpy as np
import pytest

import summarizers
from summarizers.evaluation.oracle import Oracle
from summarizers.models.baselines import lexrank


def test_lead_stays_unbroken_under_a_word_limit():
    text = "Rain fell. The river rose over its banks in the night. Roads shut."
    assert summarizers.load("lead").summarize(text, words=6).indices == [0]


def test_lexrank_is_pagerank_over_cosines():
    # "a" is in two sentences of three, the rest in one: idf is ln(4/2) and ln(4/1), so the cosine is 1/5.
    cosines = np.array([[1, 1 / 5, 0], [1 / 5, 1, 0], [0, 0, 1]])
    walk = cosines / cosines.sum(0)
    assert lexrank([["a", "b"], ["a", "c"], ["d"]]) == pytest.approx(
        np.linalg.solve(np.eye(3) - 0.85 * walk, [0.05] * 3)
    )


def test_lexrank_prefers_the_sentence_that_links_the_others():
    assert lexrank([["a", "x"], ["a", "b"], ["b", "y"]]).argmax() == 1


def test_oracle_scores_are_the_mean_of_rouge_1_and_2():
    oracle = Oracle([["a", "b", "x"], ["c", "d"], ["y", "z"]], [["a", "b"], ["c", "d"]])
    assert oracle.scores_with([]) == pytest.approx([(4 / 7 + 2 / 5) / 2, (4 / 6 + 2 / 4) / 2, 0])
    assert oracle.picks() == [1, 0]
    assert oracle.matches() == [0, 1]


def test_the_oracle_stops_by_itself_or_at_the_length_given():
    oracle, text = summarizers.load("oracle"), "Cats sleep. The dam broke. Dogs bark. Towns flooded."
    assert oracle.summarize(text, reference="The dam broke and towns flooded.").indices == [1, 3]
    assert oracle.summarize(text, 1, reference="The dam broke and towns flooded.").indices == [1]
    with pytest.raises(summarizers.InputError, match="needs a reference"):
        oracle.summarize(text)


def test_the_oracle_refuses_a_reference_past_its_limit():
    with pytest.raises(summarizers.InputError, match="limit of 10,000 characters"):
        summarizers.load("oracle").summarize("It rained.", reference="Rain fell. " * 1000)

"""Repetition, length, position and the tables made of them."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

import summarizers
from summarizers.corpora.corpus import Article
from summarizers.evaluation import position, tables
from summarizers.evaluation.metrics.repetition import repetition
from summarizers.evaluation.position import probe
from summarizers.evaluation.records import Batch, pick_lengths
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.evaluation.systems.base import Extractive
from summarizers.text.document import Document

LEAD, ORACLE = summarizers.load("lead"), summarizers.load("oracle")
TEXT = "The river rose. The river rose again, and fast. Boats broke loose from the quay at dawn. Nobody was hurt."


def test_repetition_is_distinct_over_all_and_never_spans_sentences():
    assert repetition(LEAD.summarize(TEXT, 2).text) == [6 / 9, 5 / 7, 4 / 5]
    assert repetition("Stop.") == [1, 1, 1]


def test_lengths_are_in_the_order_picked_and_the_same_for_tokenized_text():
    summary = ORACLE.summarize(TEXT, 2, reference="Boats broke loose from the quay at dawn as the river rose.")
    assert summary.indices == [0, 2] and pick_lengths(summary) == [8, 3]
    assert pick_lengths(LEAD.summarize("the river rose . the river rose again , and fast .")) == [3, 6]


def test_places_leave_out_skipped_sentences(news):
    summary = LEAD.summarize(news, 2)
    assert summary.indices[0] > 0
    assert position.pick_places(summary) == ([0, 1], len(summary.scores) - len(summary.skipped))


def test_a_sentence_is_shared_among_the_parts_that_it_spans():
    assert position.shares([1], 3) == pytest.approx([0] * 10 + [0.1] * 10 + [0] * 10)
    assert position.shares([0, 59], 60) == pytest.approx([0.5] + [0] * 28 + [0.5])
    assert position.shares([0], 20)[:3] == pytest.approx([2 / 3, 1 / 3, 0])


@given(some.integers(1, 200))
def test_picking_every_sentence_is_even_at_any_length(sentences):
    assert position.shares(range(sentences), sentences) == pytest.approx([1 / 30] * 30)


def test_pos_bias_is_an_entropy_and_lies_inside_its_interval():
    def bias(places):
        return position.pos_bias(np.array([position.shares([place], 30) for place in places]))

    assert bias([0] * 9) == pytest.approx((0, 0, 0))
    assert bias([0, 7] * 9)[0] == pytest.approx(math.log(2))
    assert bias(range(30))[0] == pytest.approx(3.40, abs=0.005)
    value, low, high = bias([*range(20), 0, 0, 0, 1, 1])  # so few that nearly every resample has a lower entropy
    assert low < value < high


def test_tables_of_a_run():
    articles = [
        Article(1, TEXT, ("Boats broke loose from the quay at dawn as the river rose.",), "a", ""),
        Article(2, "Nobody was hurt.", ("Nobody was hurt.",), "b", ""),
    ]
    settings = EvalSettings(SentenceCounts(2))
    records = {model.name: Batch(articles).summarize(Extractive(model, settings)) for model in (LEAD, ORACLE)}
    run = tables.Run("both", "2", articles, records)
    found = [(row["pick"], row["articles"], row["words"]) for row in tables.lengths([run]).rows]
    assert found == [(1, 2, 3), (2, 1, 6), (1, 2, 5.5), (2, 1, 3)]

    first = run.of_domain("a", "A")
    _, oracle = tables.positions([first]).rows
    assert np.flatnonzero(oracle["first_shares"]).tolist() == list(range(15, 23))  # taken first, though it comes later
    (corpus,) = tables.corpora([first]).rows
    assert (corpus["articles"], corpus["article_sentences"], corpus["summary_words"]) == (1, 4, 12)


def test_a_probe_reports_picks_by_their_original_numbers(news):
    document = Document.from_text(news)
    order = [index for index in range(len(document.sentences)) if index not in document.skipped()]
    assert probe(LEAD, document, order[::-1], 2).picks == order[-2:]
    for name, reordered in (("lstm-pointer", order), ("deepchannel", order[::-1])):
        model = summarizers.load(name)
        assert probe(model, document, reordered, 3).picks == model.summarize(news, 3).indices
    transformer = summarizers.load("transformer-seqlab")
    forwards, backwards = (probe(transformer, document, each, 3, beta=0).scores for each in (order, order[::-1]))
    assert backwards == pytest.approx(forwards, abs=1e-5)

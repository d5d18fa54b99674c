import pickle
from dataclasses import asdict, replace
from itertools import combinations

import numpy as np
import pytest
import torch

import summarizers
from sumlens.samples import samples
from summarizers import cards, checkpoint
from summarizers.models.length import Length
from summarizers.models.wordcover import features
from summarizers.models.wordcover.bags import Bags
from summarizers.models.wordcover.network import REPEATS, WordCover, WordCoverConfig
from summarizers.models.wordcover.readability import Costs
from summarizers.models.wordcover.search import Coverage, beam_search
from summarizers.models.wordcover.selection import Forecast, select
from summarizers.models.wordcover.words import Words
from summarizers.summary import Summary
from summarizers.text.document import Document


@pytest.fixture(scope="module")
def wordcover():
    return summarizers.load("wordcover")


def search(sentences, chances, reference_length, width=50):
    lengths = np.array([len(sentence) for sentence in sentences])
    coverage = Coverage(Bags(np.arange(len(lengths)).repeat(lengths), np.concatenate(sentences)), np.array(chances))
    return list(
        beam_search(coverage, lengths, reference_length, width=width, costs=Costs.none(len(lengths)), sizes=lengths)
    )


def test_a_word_covered_twice_earns_only_its_second_chance():
    _, pairs, everything = search([[0, 1], [0, 0], [2]], [[0.9, 0.2], [0.5, 0.1], [0.4, 0.0]], reference_length=4)
    assert (set(pairs[0].picks), pairs[0].score) == ({0, 2}, pytest.approx(2 * (0.9 + 0.5 + 0.4) / (3 + 4)))
    assert everything[0].hits == pytest.approx(0.9 + 0.2 + 0.5 + 0.4)


def test_the_search_finds_what_trying_every_set_does():
    random = np.random.default_rng(0)
    sentences = [random.integers(15, size=random.integers(3, 9)).tolist() for _ in range(9)]
    chances = -np.sort(-random.random((15, 3)))

    def score(picks):
        grams = [gram for pick in picks for gram in sentences[pick]]
        return 2 * sum(chances[gram, : grams.count(gram)].sum() for gram in set(grams)) / (len(grams) + 12)

    for size, beam in enumerate(search(sentences, chances, 12, width=16)[:4], start=1):
        assert beam[0].score == pytest.approx(max(map(score, combinations(range(9), size))))


def test_a_reading_groups_stems_and_bigrams_within_sentences(vocabulary):
    reading = features.read([["cats", ",", "sleep"], ["cat", "sleeping", "cats"]], vocabulary, np.ones(len(vocabulary)))
    assert reading.stem.tolist() == [0, 1, 0, 1, 0]
    assert reading.bigram[0] == reading.bigram[2]
    assert reading.real_bigrams[reading.bigram].tolist() == [True, False, True, True, False]
    assert reading.features.shape == (5, features.FEATURES)


def test_other_articles_in_a_batch_change_no_prediction(vocabulary):
    network = WordCover(WordCoverConfig(), vocabulary).eval()
    short, long = network.read([["a", "b"], ["c", ",", "a"]]), network.read([list("abcdefgh")] * 6)
    for alone, together in zip(network(Words.of([short])), network(Words.of([long, short])), strict=True):
        torch.testing.assert_close(alone, together[-len(alone) :])


@pytest.mark.parametrize(
    "flawed",
    [
        "He said that the dam broke on Monday.",
        "But the dam broke early on Monday morning.",
        "The dam broke.",
        "The dam (pictured) broke early on Monday morning.",
    ],
)
def test_a_sentence_that_reads_badly_loses_a_close_race(vocabulary, flawed):
    sentences = Document.from_text(
        f"Cats sleep for most of the day. {flawed} Floods closed the valley road all week."
    ).sentences
    reading = features.read([sentence.tokens for sentence in sentences], vocabulary, np.ones(len(vocabulary)))
    stems = np.zeros((len(reading.stems), REPEATS))
    stems[[reading.stems["dam"], reading.stems["flood"]], 0] = 0.5, 0.4
    forecast = Forecast(reading, np.ones(len(reading.stem)), stems, np.zeros(len(reading.bigram_keys)), np.ones(3), 50)
    assert [step.index for step in select(forecast, sentences, Length(1), readable=False).steps] == [1]
    assert [step.index for step in select(forecast, sentences, Length(1)).steps] == [2]


def test_near_duplicates_are_not_both_picked(wordcover, news):
    echo = "The new flood barrier kept 4,000 Saltmarrow homes dry on Thursday night in a record tide."
    assert wordcover.summarize(f"{news}\n\n{echo}", 4).text.count("4,000") == 1


def test_it_is_the_default_and_chooses_its_own_length(wordcover):
    assert summarizers.load().name == "wordcover"
    texts = ["The dam above the town broke early on Monday. It did.", *(one.article for one in samples().values())]
    assert len({len(wordcover.summarize(text).indices) for text in texts}) > 1


def test_its_own_length_has_room_for_the_main_story(wordcover, news):
    assert wordcover.summarize(news).text.startswith("A new flood barrier kept 4,000 homes dry")


def test_the_summary_explains_itself(wordcover, news):
    summary = wordcover.summarize(news)
    assert list(summary.sets[0].indices) == summary.indices
    assert [found.score for found in summary.sets] == sorted((found.score for found in summary.sets), reverse=True)
    assert len({found.indices for found in summary.sets}) == 5
    chances = {news[word.start : word.end]: word.chance for word in summary.words}
    assert chances["barrier"] > 2 * chances["bakery"] > 0
    covered, missed = ({news[word.start : word.end] for word in found} for found in summary.key_words())
    assert "barrier" in covered
    assert "the" not in {word.lower() for word in covered | missed}
    assert missed
    assert not missed & set(summary.text.split())


@pytest.mark.parametrize("main_point_size", [0, 8])
def test_the_exported_graph_matches_the_network(vocabulary, tmp_path, main_point_size):
    network = WordCover(WordCoverConfig(main_point_size=main_point_size), vocabulary).requires_grad_(False)
    for parameter in network.parameters():  # a new norm or bias would hide a mix-up
        parameter += torch.randn_like(parameter) / 20
    checkpoint.save(tmp_path / "mine", "mine", network, {})
    exported, network = summarizers.load(tmp_path / "mine"), checkpoint.load_network(tmp_path / "mine").eval()
    assert (tmp_path / "mine" / cards.GRAPH).stat().st_size < 200_000  # The weights alone would take four times that.

    random = np.random.default_rng(0)
    for sizes in ([1], [3, 1, 7, 2], [30, 1, 12] * 40):
        lines = [" ".join(["A", *random.choice(list('abcdefghij,"'), size - 1)]) + "." for size in sizes]
        article = Document.from_text("\n\n".join(lines)).sentences
        found, wanted = exported.forecast(article), network.forecast(article)
        assert (found.main_points is None) == (wanted.main_points is None) == (not main_point_size)
        for field in ("stems", "bigrams", "sentences", "length", *["main_points"] * bool(main_point_size)):
            np.testing.assert_allclose(getattr(found, field), getattr(wanted, field), rtol=1e-4)


def test_a_long_summary_scores_as_a_short_one_would(wordcover, news, monkeypatch):
    tabled = wordcover.summarize(news, 4)
    monkeypatch.setattr("summarizers.models.wordcover.search._FEW_CANDIDATES", 0)
    assert wordcover.summarize(news, 4) == tabled


def test_words_are_listed_on_demand_and_behave_as_any_field(wordcover, web_page):
    copy = pickle.loads(pickle.dumps(wordcover.summarize(web_page)))
    summary = wordcover.summarize(web_page)
    assert copy == summary == replace(summary)
    assert summary.words is summary.words
    assert asdict(summary)["words"] == summary.words != replace(summary, words=[]).words
    assert {word.sentence for word in summary.words} == set(range(len(summary.scores))) - set(summary.skipped)
    assert Summary("lead", summary.document, [], [], {}, []).words == []

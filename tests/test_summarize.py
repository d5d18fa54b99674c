"""What every model promises, checked on the baselines and on each shipped checkpoint."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summarizers
from summarizers import InputError
from summarizers.text.document import Document


def long_text(sentences, news):
    chance, words = random.Random(0), [word for word in news.lower().split() if word.isalpha()]
    return " ".join(f"The {' '.join(chance.sample(words, 12))} today." for _ in range(sentences))


def test_a_summary_is_verbatim_sentences_in_order(model, news):
    summary = model.summarize(news, sentences=3)
    sentences = summary.document.sentences
    assert len(summary.indices) == len(set(summary.indices)) == len(summary.steps) == 3
    assert summary.text.split("\n") == [news[sentences[i].start : sentences[i].end] for i in sorted(summary.indices)]
    assert len(summary.scores) == len(sentences)
    assert all(0 <= score <= 1 for score in summary.scores)


@pytest.mark.parametrize("words", [30, 60, 150])
def test_a_word_limit_is_kept_and_mostly_used(model, news, words):
    assert words / 2 <= len(model.summarize(news, words=words).text.split()) <= words


def test_a_word_limit_below_every_sentence_gives_one_and_says_so(model, news):
    summary = model.summarize(news, words=1)
    assert len(summary.indices) == 1
    assert "kept whole" in summary.notices[0]


@pytest.mark.parametrize("length", [{"sentences": 99}, {"words": 9999}])
def test_asking_for_too_much_returns_everything(model, length):
    assert model.summarize("Rain fell all day. No. The river rose fast overnight. Roads shut.", **length).indices == [
        0,
        1,
        2,
        3,
    ]


def test_the_same_text_is_never_picked_twice(model):
    assert model.summarize("Stay indoors. Stay indoors. STAY  indoors! It ends at noon.", sentences=3).indices == [0, 3]


def test_boilerplate_is_picked_only_with_the_switch_off(model, web_page):
    assert not {0, 1, 4, 7, 11, 15} & set(model.summarize(web_page, sentences=99).indices)
    assert {0, 1, 4, 7, 11} <= set(model.summarize(web_page, sentences=99, skip_boilerplate=False).indices)


def test_a_text_of_only_boilerplate_is_still_summarized(model):
    summary = model.summarize("# A heading")
    assert summary.text == "# A heading"
    assert "none was skipped" in summary.notices[0]


def test_case_and_tokenization_change_no_score(model):
    typed = "Orsk's ferry can't sail today. It costs £1.20 a trip (or less). Buses run."
    corpus = "orsk 's ferry ca n't sail today . it costs £ 1.20 a trip ( or less ) . buses run ."
    assert model.summarize(typed, 2).scores == model.summarize(corpus, 2).scores


def test_a_long_text_is_read_to_its_end(model, news):
    summary = model.summarize(long_text(600, news), sentences=40)
    assert len(set(summary.indices)) == 40
    assert len(set(summary.scores[-20:])) > 1
    assert any("Long text" in notice for notice in summary.notices) == model.name.startswith(
        ("transformer", "deepchannel")
    )


@pytest.mark.parametrize("length", [{"sentences": 130}, {"sentences": 999_999}, {"words": 1700}], ids=str)
def test_a_very_long_summary_has_its_length_and_records_only_its_first_steps(model, news, length):
    summary = model.summarize(long_text(200, news), **length)
    assert len(set(summary.indices)) == len(summary.steps)
    if "words" in length:
        assert 1275 <= len(summary.text.split()) <= 1700
    else:
        assert len(summary.steps) == min(length["sentences"], 200)
    assert len({bool(step.candidates) for step in summary.steps[:50]}) == 1
    assert not any(step.candidates for step in summary.steps[50:])


def test_trigrams_stay_blocked_in_a_very_long_summary(model, news):
    twins = [f"{line} It {line[4:]}" for line in long_text(80, news).replace(". ", ".\n").splitlines()]
    summary = model.summarize(" ".join(twins), sentences=160, block_trigrams=True)
    assert 60 < len(summary.indices) == len({index // 2 for index in summary.indices})


def check_any_text(model, examples, **options):
    @settings(max_examples=examples)
    @given(
        st.lists(st.text(st.characters(), min_size=1), min_size=1, max_size=6),
        st.sampled_from([". The ", "\n\n", "。"]),
        st.sampled_from([{}, {"sentences": 1}, {"sentences": 4}, {"words": 3}]),
    )
    def check(pieces, joint, length):
        text = joint.join(pieces)
        if not any(map(str.isalnum, text)):
            with pytest.raises(InputError, match=r"empty|no words"):
                model.summarize(text, **length, **options)
            return
        summary = model.summarize(text, **length, **options)
        read = set(range(len(summary.document.sentences))) - set(summary.skipped)
        assert 0 < len(summary.indices) == len(set(summary.indices) & read)
        assert "sentences" not in length or len(summary.indices) == min(length["sentences"], len(read))
        assert len(summary.scores) == len(summary.document.sentences)
        assert all(0 <= score <= 1 for score in summary.scores)
        assert all(math.isfinite(step.score) for step in summary.steps)

    check()


def test_any_text_gives_valid_picks_and_finite_scores(model):
    check_any_text(model, 8 if "bert" in model.name else 30)


def test_any_text_gives_the_oracle_valid_picks_and_finite_scores():
    check_any_text(summarizers.load("oracle"), 30, reference="The ferry sailed.")


@pytest.mark.parametrize("text", ["The ferry sailed at noon.", "ferry", "渡轮今天停航", "y" * 5000], ids=len)
def test_one_sentence_is_its_own_summary(model, text):
    assert model.summarize(text).text == text


def test_threads_can_share_a_model(model, news, web_page):
    texts = [news, web_page] * 4
    with ThreadPoolExecutor(4) as pool:
        assert [summary.indices for summary in pool.map(model.summarize, texts)] == [
            model.summarize(t).indices for t in texts
        ]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (" \n", {}, "empty"),
        (None, {}, "Expected text"),
        ("?! ...", {}, "no words"),
        ("Rain fell.", {"sentences": 0}, "at least 1"),
        ("Rain fell.", {"words": 2.5}, "whole number"),
        ("Rain fell.", {"sentences": 1, "words": 5}, "not both"),
        ("Rain fell.", {"alpha": 1}, "no option 'alpha'"),
    ],
)
def test_bad_requests(text, arguments, cause):
    with pytest.raises(InputError, match=cause):
        summarizers.load("lead").summarize(text, **arguments)


def test_a_parsed_document_can_stand_for_its_text(model, news):
    assert model.summarize(Document.from_text(news)).indices == model.summarize(news).indices

"""A length as a ratio, and the sentences that answer a query."""

import json

import pytest

import summarizers
from summarizers import InputError
from summarizers.models.base import NO_MATCH
from summarizers.text.query import Query

RULING = "The court held that the harbour dues were unlawful."


@pytest.fixture(scope="module")
def with_ruling(news):
    paragraphs = news.splitlines()
    return "\n".join([*paragraphs[:-3], RULING, "", *paragraphs[-3:]])


def marked(summary):
    return [summary.document.text[start:end] for start, end in summary.matches]


def test_a_ratio_is_that_share_of_the_texts_words(model, news):
    expected = model.summarize(news, words=len(news.split()) // 4).indices
    assert model.summarize(news, ratio=0.25).indices == expected
    assert model.summarize_many([news], ratio=0.25)[0].indices == expected


@pytest.mark.parametrize("length", [{}, {"sentences": 1}, {"sentences": 3}, {"words": 60}], ids=str)
def test_every_model_gives_the_answer_in_the_length_asked_for(model, with_ruling, length):
    summary = model.summarize(with_ruling, query="What did the court hold?", **length)
    assert RULING in summary.lines
    assert len(summary.indices) == length.get("sentences", len(summary.indices))
    assert len(summary.text.split()) <= length.get("words", 100)
    assert summary.main_point is None
    assert len(summary.scores) == len(summary.document.sentences)


def test_the_matches_are_marked_in_any_form_and_a_missing_word_is_named(with_ruling):
    summary = summarizers.load("lead").summarize(with_ruling, query="What do COURTS hold about penguins?")
    assert marked(summary)[-2:] == ["court", "held"]
    assert summary.notices == ["The text doesn't have these words of the query: penguins."]


@pytest.mark.parametrize("query", ["What does it say about penguins?", "What is it about?"])
def test_a_query_that_matches_nothing_says_so(news, query):
    model = summarizers.load()
    summary = model.summarize(news, query=query)
    assert (summary.notices, summary.matches) == ([NO_MATCH], [])
    assert summary.indices == model.summarize(news).indices


@pytest.mark.parametrize("query", ["Was anyone hurt?", "Was anyone hurt in Nether Quay?"])
def test_a_short_sentence_that_answers_is_picked(news, query):
    assert "Nobody was seriously hurt." in summarizers.load().summarize(news, words=60, query=query).lines


def test_a_question_about_a_holding_finds_the_words_that_judges_use(model):
    judgment = (
        "The tenant holds a lease of the mill. The county court heard the case in March. Rent had gone unpaid. "
        "Notice was served twice. Neither letter was answered. For these reasons I would dismiss the appeal."
    )
    assert "dismiss the appeal" in model.summarize(judgment, 1, query="What did the court hold?").text


def test_a_word_that_only_skipped_text_has_is_not_called_absent(news):
    assert summarizers.load("lead").summarize(news, query="Thackwray").notices == [
        NO_MATCH,
        "Only skipped text, such as a title or a table, has these words: thackwray.",
    ]


def test_a_heading_and_a_speaker_match_for_their_sentences():
    lead = summarizers.load("lead")
    sections = "## Route\n\nIt runs to the pier. It stops twice.\n\n## Fares\n\nAdults pay two pounds."
    assert lead.summarize(sections, 1, query="What are the fares?").text == "Adults pay two pounds."
    talk = "Ada: We sail at noon.\nBo: I doubt it. The engine is cold.\nAda: Warm the engine.\nBo: I will."
    assert lead.summarize(talk, 1, query="What did Bo say of the engine?").text == "Bo: The engine is cold."


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("Summarize the discussion about the budget", ("budget",)),
        ("What may happen in May at the quay?", ("may", "quay")),
        ("What Will The Ferry Cost?", ("ferry", "cost")),
        ("plot", ("plot",)),
    ],
)
def test_the_terms_of_a_query(query, terms):
    assert Query.parse(query).words == terms


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"query": " ?"}, "no words"),
        ({"query": 7}, "must be text"),
        ({"query": "why " * 300}, "limit is 1,000"),
        ({"ratio": 0}, "above 0"),
        ({"ratio": 20}, "at most 1"),
        ({"ratio": float("nan")}, "above 0"),
        ({"ratio": "half"}, "above 0"),
        ({"ratio": 0.5, "words": 9}, "not both"),
    ],
)
def test_bad_requests(arguments, cause):
    with pytest.raises(InputError, match=cause):
        summarizers.load("lead").summarize("Rain fell.", **arguments)


def test_the_command_line_takes_a_query_and_a_ratio(sumlens, tmp_path, with_ruling):
    (tmp_path / "a.txt").write_text(with_ruling, encoding="utf-8")
    _, out, _ = sumlens("summarize", tmp_path / "a.txt", "--query", "unlawful dues", "--ratio", 0.03, "--json")
    found = json.loads(out)
    assert found["summary"] == RULING
    assert [with_ruling[start:end] for start, end in found["matches"]] == ["dues", "unlawful"]

"""wordcover's terms for the reader: the main point, sentences that stand alone, and a length that fits."""

from dataclasses import replace

import numpy as np
import pytest

from summarizers.models.length import Length
from summarizers.models.wordcover import cues, features
from summarizers.models.wordcover.antecedents import Antecedents, Kind
from summarizers.models.wordcover.main_point import Layout, main_point_chances, own_summary
from summarizers.models.wordcover.network import REPEATS
from summarizers.models.wordcover.own_length import own_budget
from summarizers.models.wordcover.selection import Forecast, select
from summarizers.text.document import Document
from summarizers.text.tokens import tokenize

OPENING = "The harbour master, Jon Orsk, closed the port of Saltmarrow on Monday."


@pytest.fixture
def forecast(vocabulary):
    """A text's sentences, and a forecast in which only the given stems have a chance."""

    def made(text, chances, **more):
        sentences = Document.from_text(text).sentences
        reading = features.read([sentence.tokens for sentence in sentences], vocabulary, np.ones(len(vocabulary)))
        stems, bigrams = np.zeros((len(reading.stems), REPEATS)), np.zeros(len(reading.bigram_keys))
        stems[[reading.stems[stem] for stem in chances], 0] = list(chances.values())
        rarity = np.ones(len(reading.stem))
        return Forecast(reading, rarity, stems, bigrams, np.ones(len(sentences)), 50, **more), sentences

    return made


def picks(*arguments, **options):
    return sorted(step.index for step in select(*arguments, **options).steps)


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("He said that the ferries would stay in.", Kind.PRONOUN),
        ("In the evening, they reopened the east pier.", Kind.PRONOUN),
        ('"Nobody will sail tonight," she said.', Kind.PRONOUN),
        ("A storm in 1990 had cost him two boats.", Kind.PRONOUN),
        ("Both diseases spread through dirty water.", Kind.DEMONSTRATIVE),
        ("This left four ferries at sea.", Kind.DEMONSTRATIVE),
        ("The company expects to lose a week of trade.", Kind.DEFINITE),
        ("By contrast, Eastwick stayed open all night.", Kind.CONNECTIVE),
        ("Orsk blamed the wind for the delay.", Kind.SURNAME),
        ("On 17 January 2013, she was told to leave.", Kind.PRONOUN),
        ("At the Port of Eastwick, they are still counting.", Kind.PRONOUN),
        ("It's forced ferries to stay in.", Kind.PRONOUN),
        ("We have moved them to the inner dock.", Kind.PRONOUN),
        ("We find it hard to plan a crossing.", Kind.DOUBTFUL),
        ("Other ports along the coast stayed open.", Kind.DEMONSTRATIVE),
        ("Here, the tide runs faster than anywhere.", Kind.CONNECTIVE),
        ("What's more, the tide runs fast there.", Kind.CONNECTIVE),
        ("Since then, no ferry has sailed.", Kind.CONNECTIVE),
        ('"Nobody will sail in a wind like that."', Kind.QUOTATION),
        ('"Nobody will sail tonight," said Mara Lind.', None),
        ("Here, we report how fast the tide runs.", None),
        ("It is too soon to count the cost.", Kind.DOUBTFUL),
        ("Mara Lind said she would sail at dawn.", None),
        ("Fishermen hauled their boats up the beach.", None),
        ("This week has brought three storms.", None),
        ("Both ferries and trawlers stayed in.", None),
    ],
)
def test_what_a_sentence_needs(forecast, sentence, kind):
    found, sentences = forecast(f"{OPENING} {sentence}", {})
    need = Antecedents(sentences, found.reading, found.rarity).need(1)
    assert (need and need.kind) == kind
    assert need is None or 0 in need.sources


def test_a_pronoun_looks_past_a_sentence_that_names_nobody(forecast):
    found, sentences = forecast(f"{OPENING} The wind rose all night. He slept at the pier.", {})
    assert Antecedents(sentences, found.reading, found.rarity).need(2).sources == (0,)


def test_a_sentence_brings_the_one_that_it_needs_or_stays_out(forecast):
    text = f"Gales hit the whole coast all weekend. {OPENING} He blamed a wreck in the channel."
    found = forecast(text, {"gale": 0.5, "wreck": 0.9, "channel": 0.9, "port": 0.1})
    assert picks(*found, Length(2), readable=False) == [0, 2]
    assert picks(*found, Length(2)) == [1, 2]
    assert picks(*found, Length(1)) == [0]


@pytest.mark.parametrize(
    "sentence",
    [
        "Correction, Nov. 15: the wreck lies in the north channel.",
        "An earlier version of this story misnamed the wreck.",
        "My thanks go out to the divers who found the wreck.",
        "Read the full report on the wreck at the harbour office.",
        "Because nobody else could have moved the wreck.",
    ],
)
def test_an_aside_or_a_lone_clause_loses_to_a_plain_sentence(forecast, sentence):
    found = forecast(f"{OPENING}\n\n{sentence}", {"port": 0.5, "wreck": 0.9})
    assert picks(*found, Length(1), readable=False) == [1]
    assert picks(*found, Length(1)) == [0]


def test_the_main_point_wins_over_a_better_score_and_is_named(forecast):
    text = "The bank raised its rate on Tuesday. Prices rose quickly all last year. Wages kept pace with most prices."
    found = forecast(text, {"price": 0.9, "wage": 0.9}, main_points=np.array([0.8, 0.1, 0.1]))
    assert picks(*found, Length(1), readable=False) == [2]
    assert picks(*found, Length(2)) == [0, 2]
    assert select(*found, Length(2)).main_point == 0


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("In this paper, we propose a faster parser.", cues.PURPOSE),
        ("We also briefly describe its limits.", cues.PURPOSE),
        ("This appeal concerns the duties of a landlord.", cues.PURPOSE),
        ("The central issue in this case is who owns the pier.", cues.PURPOSE),
        ("Now Lind and colleagues at the harbour institute report why.", cues.PURPOSE),
        ("The appeal must therefore be allowed.", cues.DECISION),
        ("We are pleased to announce version two.", cues.PURPOSE),
        ("For these reasons I would dismiss the appeal.", cues.DECISION),
        ("The judgment of the Court of Appeals is reversed.", cues.DECISION),
        ("The Committee decided to raise the target range.", cues.DECISION),
        ("Taken together, the trials show no benefit.", cues.CONCLUSION),
        ("The appellant asks us to allow the appeal.", None),
    ],
)
def test_phrases_that_flag_a_main_point(sentence, kind):
    found = cues.phrases([tokenize("It rained."), tokenize(sentence)])
    assert np.argwhere(found).tolist() == ([] if kind is None else [[1, kind]])


def test_a_documents_own_summary_takes_most_of_the_chance():
    text = "# Tides\n\n## Abstract\n\nWe model tides. They rise.\n\n## Introduction\n\nThe sea moves. Few know why."
    document = Document.from_text(text)
    sentences = [one for index, one in enumerate(document.sentences) if index not in document.skipped()]
    own = own_summary(sentences, Layout.of(sentences))
    chances = main_point_chances(np.array([0.0, 0, 3, 0]), cues.phrases([one.tokens for one in sentences]), own)
    assert own == (0, 1)
    assert chances[:2].sum() > 0.7 and chances.sum() == pytest.approx(1)


def test_a_judgment_gives_a_share_to_its_question_and_more_to_its_answer():
    lines = ["This appeal concerns a pier.", "The pier fell.", "It was old.", "I would dismiss the appeal."]
    chances = main_point_chances(np.array([0.0, 3, 3, 0]), cues.phrases(list(map(tokenize, lines))), ())
    assert chances.argsort()[-2:].tolist() == [0, 3]


def test_a_line_that_only_introduces_a_list_gains_nothing_as_the_main_point(forecast):
    text = "The band will tour again next year.\n\nThe dates of the band's whole summer tour:"
    assert picks(*forecast(text, {"band": 0.5}, main_points=np.array([0.1, 0.9])), Length(1)) == [0]


def test_a_long_texts_summary_does_not_fill_its_spare_words_with_a_scrap(forecast):
    piers = [[f"p{row}{column}" for column in range(39)] for row in range(3)]
    facts = " ".join(f"Storms closed piers {' '.join(names)}." for names in piers)
    rest = "Gulls sat along the grey wall for hours without a sound, as on any day in winter. " * 130
    chances = {name: 0.9 for names in piers for name in names[:10]} | {"rain": 0.9, "noon": 0.4}
    found, sentences = forecast(f"{facts} Rain fell on the town at noon. {rest}", chances)
    limit = own_budget(sum(one.length for one in sentences), 50, 20).length
    assert picks(replace(found, length=limit.words), sentences, limit) == [0, 1, 2, 3]
    assert picks(found, sentences, Length()) == [0, 1, 2]


def test_a_brief_gets_two_sentences_at_most_and_always_has_room_for_its_key_sentence():
    assert own_budget(122, 50, 20).most_sentences == 2
    assert own_budget(122, 50, 20).most_words < 50
    assert own_budget(60, 50, 45).most_words == 45


@pytest.mark.parametrize("words", [3000, 5000, 18_000, 150_000])
def test_a_long_text_gets_150_to_300_words_whatever_its_references_are_like(words):
    assert 150 <= own_budget(words, 20, 30).length.words <= 300

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from summarizers.registry import SHIPPED
from summarizers.text.tokens import stem, tokenize, word_spans, words
from summarizers.text.vocabulary import UNKNOWN, Vocabulary


@pytest.mark.parametrize(
    ("typed", "corpus"),
    [
        ("Mohamed's car can't, and won't, start.", "mohamed 's car ca n't , and wo n't , start ."),
        ("“It’s £1.20,” she said — twice…", '" it \'s £ 1.20 , " she said -- twice ...'),
        ('"We cannot (yet) say."', "`` we can not -lrb- yet -rrb- say . ''"),
        (
            "The players' 'big day' cost $1.5million, or 40%!!",
            "the players ' ' big day ' cost $ 1.5 million , or 40 % ! !",
        ),
        ("O'Neill's gonna see the U.S.", "o'neill 's gon na see the u.s. ."),
        ("A well-known cafe\u0301 DOESN’T shut at 10:30.", "a well - known café does n't shut at 10:30 ."),
    ],
)
def test_typed_and_tokenized_text_give_the_same_tokens(typed, corpus):
    assert tokenize(typed) == tokenize(corpus)


def test_tokens():
    assert " ".join(tokenize("“Zoë didn’t pay €1,000,” he said.")) == '" zoe did n t pay $ 1 000 , " he said'


def test_word_spans_point_into_the_text():
    text = "“Zoë didn’t,” he said."
    assert [text[start:end] for start, end in word_spans(text)] == ["Zoë", "did", "n", "t", "he", "said"]


@given(st.text())
def test_every_word_has_a_span(text):
    assert len(word_spans(text)) == len(words(tokenize(text)))


def test_numbers_of_one_shape_share_a_row():
    assert Vocabulary(["<pad>", "<unk>", "0000", "in"]).encode(["in", "1974", "2028", "12"]) == [3, 2, 2, UNKNOWN]


def test_the_short_cut_past_the_stemmer_changes_no_stem():
    porter = PorterStemmer()
    known = json.loads((SHIPPED / "wordcover" / "vocabulary.json").read_text())
    assert [word for word in known if len(word) > 3 and stem(word) != porter.stem(word)] == []

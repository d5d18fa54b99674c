from itertools import combinations

import pytest

import summarizers
from summarizers.text.tokens import words

TEXT = (
    "The town council closed the bridge on Monday. Engineers told the Town Council that its piers had cracked. "
    "Buses will use a ford upstream. Shopkeepers fear a slow winter. Repairs should end in May."
)


def trigrams(sentence):
    line = words(sentence.tokens)
    return set(zip(line, line[1:], line[2:], strict=False))


def test_it_is_off_by_default_and_passes_over_a_repeat_when_on():
    lead = summarizers.load("lead")
    assert lead.summarize(TEXT).indices == [0, 1, 2]
    assert lead.summarize(TEXT, block_trigrams=True).indices == [0, 2, 3]
    assert lead.summarize(TEXT, words=18, block_trigrams=True).indices == [0, 2]


@pytest.mark.parametrize("length", [{}, {"sentences": 5}, {"words": 200}])
def test_no_two_picks_share_a_trigram(model, length):
    summary = model.summarize(TEXT, block_trigrams=True, **length)
    picks = [trigrams(summary.document.sentences[index]) for index in summary.indices]
    assert not any(first & second for first, second in combinations(picks, 2))
    if length:
        assert len(picks) == 4
    if "sentences" in length:
        assert summary.notices == ["Asked for 5 sentences; trigram blocking left 4."]

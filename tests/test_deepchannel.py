"""Shi et al.'s equations, each against a small worked example."""

import math
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import summarizers
from sumlens.samples import samples
from summarizers.models.deepchannel import DeepChannel, DeepChannelConfig, penalty
from summarizers.models.layers import length_mask
from summarizers.models.length import Length
from summarizers.models.salience import UNRELATED
from summarizers.text.document import Document

PARAPHRASE = (
    "Saltmarrow's new barrier protected thousands of homes from a record tide. People in a village downstream blame "
    "it for flooding their houses. Their sea wall had been cut from the plan to save money."
)
BANANAS = "Bananas are rich in potassium. They ripen quickly in a paper bag. Most are grown in the tropics."


@pytest.fixture
def network(vocabulary):
    return DeepChannel(DeepChannelConfig(size=2, mlp_size=16), vocabulary).eval().requires_grad_(False)


def channel(network, document, summary):
    chances, attention = network(network.pairs(document[None], summary[None]), length_mask([len(summary)]))
    return chances[0], attention[0]


def test_equation_1_is_the_last_state_whatever_the_padding(network):
    sentences = [list("abcdefg"), ["b"], list("cab")]
    alone = [network.gru(network.embedding(torch.tensor(network.vocabulary.encode(one))))[1][0] for one in sentences]
    torch.testing.assert_close(network.encode(network.batch(sentences)), torch.stack(alone))


def test_equation_2(network):
    document, summary = torch.tensor([[math.log(3), 0]]), torch.tensor([[1.0, 0], [0, 2]])
    chances, attention = channel(network, document, summary)
    assert attention[0].tolist() == pytest.approx([3 / 4, 1 / 4])
    features = torch.tensor([math.log(3), 0, 3 / 4, 1 / 2, math.log(3) * 3 / 4, 0])  # d, the attended s, their product
    assert chances.item() == pytest.approx(network.mlp(network.mix(features)).sigmoid().item())


def test_a_padded_summary_gives_the_same_chances(network):
    document, summary = torch.randn(4, 2), torch.randn(3, 2)
    padded, _ = network(network.pairs(document[None], summary[None]), torch.tensor([[True, True, False]]))
    torch.testing.assert_close(padded[0], channel(network, document, summary[:2])[0])


def test_equation_3_with_the_authors_floor(network):
    assert network.salience(torch.tensor([0.5, 0.0])).sum().item() == pytest.approx(math.log(1 * 0.5))


def test_equation_5():
    sharp_and_even, blurred, one_sided = [[1.0, 0], [0, 1]], [[0.5, 0.5]] * 2, [[1.0, 0]] * 2
    everything = length_mask([2] * 3)
    found = penalty(torch.tensor([sharp_and_even, blurred, one_sided]), everything, everything)
    assert found.tolist() == pytest.approx([0, 1, math.sqrt(2)])


def test_equation_5_ignores_padding():
    attention, mask = torch.tensor([[[0.5, 0.5, 0]] * 3]), torch.tensor([[True, True, False]])
    assert penalty(attention, mask, mask).item() == pytest.approx(1)


def test_each_greedy_step_maximizes_equation_3(network):
    sentences = Document.from_text(
        "\n".join(" ".join(random.Random(n).sample("abcdefgh", 5)) + "." for n in range(6))
    ).sentences
    vectors = network.encode(network.batch([sentence.tokens for sentence in sentences]))
    picks = []
    for step in network.select(sentences, Length(4)).steps:
        left = [index for index in range(6) if index not in picks]
        means = {i: network.salience(channel(network, vectors, vectors[[*picks, i]])[0]).mean().item() for i in left}
        assert step.candidates == pytest.approx(
            {index: math.exp(mean) - 0.5 for index, mean in means.items()}, abs=1e-6
        )
        assert step.score == max(step.candidates.values())
        picks.append(step.index)


@pytest.mark.parametrize("copies", [1, 8], ids=["whole", "shortlisted"])
def test_the_order_of_the_sentences_changes_nothing(news, copies):
    model = summarizers.load("deepchannel")
    prose = [sentence.line for sentence in Document.from_text(news).sentences if not sentence.boilerplate]
    lines = [f"Day {copy}: {line}" for line in prose for copy in range(copies)]
    shuffled = random.Random(0).sample(lines, len(lines))
    first, second = (model.summarize("\n\n".join(order)) for order in (lines, shuffled))
    assert set(first.text.split("\n")) == set(second.text.split("\n"))
    assert dict(zip(lines, first.scores, strict=True)) == dict(zip(shuffled, second.scores, strict=True))


def test_weighing_gives_equations_2_3_and_5_however_many_pieces_the_article_is_read_in(network):
    lines = [" ".join(random.Random(n).choices("abcdefgh", k=4 + n % 5)) + "." for n in range(300)]
    article = Document.from_text("\n\n".join(lines)).sentences
    vectors = network.encode(network.batch([sentence.tokens for sentence in article]))
    chances, attention = channel(network, vectors, vectors[:3])
    found = network.weigh(article, article[:3])
    assert found.attention == pytest.approx(attention.numpy(), abs=1e-6)
    assert found.chances == pytest.approx(chances.numpy(), abs=1e-6)
    assert found.total == pytest.approx((0.5 + chances).log().sum().item(), rel=1e-4)
    assert found.penalty == pytest.approx(torch.norm(attention.T @ attention - 100 * torch.eye(3)).item(), rel=1e-4)


@pytest.fixture(scope="module")
def shipped():
    return summarizers.load("deepchannel")


def test_its_own_summary_weighs_what_the_last_step_scored(shipped, news):
    summary = shipped.summarize(news)
    found = shipped.salience(news, summary.text)
    assert found.score == pytest.approx(summary.steps[-1].score, abs=1e-6)
    assert found.summary == summary.text.split("\n")
    assert found.indices == [index for index in range(len(summary.scores)) if index not in summary.skipped]
    assert [found.indices[row] for row in found.attention.argmax(0)] == summary.indices
    assert len(shipped.salience(news, summary.text, skip_boilerplate=False).indices) > len(found.indices)


def test_the_gist_is_more_salient_than_a_detail_as_in_table_1(shipped, news):
    gist = shipped.salience(news, "A new barrier kept Saltmarrow dry in a record tide, but houses flooded downstream.")
    detail = shipped.salience(news, "A road is shut until Monday.")
    assert gist.score > detail.score and gist.total > detail.total
    assert (gist.attention == 1).all() and gist.penalty == 0


def covered_by(model, text, summary):
    found, sentences = model.salience(text, summary), Document.from_text(text).sentences
    return {sentences[index].line: value for index, value in zip(found.indices, found.covered, strict=True)}


def test_covered_depends_on_the_summary(shipped, news):
    paraphrase, bananas = (covered_by(shipped, news, summary) for summary in (PARAPHRASE, BANANAS))
    (sea_wall,), (road,) = ([line for line in bananas if words in line] for words in ("sea wall", "coast road"))
    assert paraphrase[sea_wall] > max(paraphrase[road], *bananas.values())
    assert 0 <= min(bananas.values()) <= max(bananas.values()) < 0.1


def test_an_article_on_the_subject_of_one_unrelated_summary_is_still_covered(shipped):
    covered = covered_by(shipped, UNRELATED[0], "A teacher aged 81 won a chess tournament. Her final lasted hours.")
    assert max(covered.values()) > 0.1


def test_a_sentence_of_the_summary_is_never_least_covered(shipped, news):
    *quoted, _ = covered_by(shipped, news, BANANAS)
    found = shipped.salience(news, "\n\n".join(quoted).upper())
    assert found.covered[:-1].tolist() == [1] * len(quoted)
    assert found.least_covered(3) == [len(quoted)]


def test_short_sentences_are_not_weighed_unless_all_are_short(shipped):
    assert shipped.salience("It rained. The river rose all through the night.", "Rain fell.").indices == [1]
    assert shipped.salience("It rained. Rivers rose.", "Rain fell.").indices == [0, 1]


@pytest.mark.parametrize(
    ("summary", "message"),
    [
        (" ?! ", "The summary has no words"),
        ("The gates held. " * 101, "101 sentences; the limit is 100"),
        ("a" * 50_001, "50,001 characters; the limit is 50,000"),
    ],
    ids=["wordless", "sentences", "characters"],
)
def test_a_summary_that_cannot_be_weighed_is_refused(shipped, news, summary, message):
    with pytest.raises(summarizers.InputError, match=message):
        shipped.salience(news, summary)


def test_other_models_say_that_they_have_no_salience(shipped, news):
    other = summarizers.load("lstm-pointer")
    assert shipped.has_salience and not other.has_salience
    with pytest.raises(summarizers.InputError, match="lstm-pointer can't weigh"):
        other.salience(news, news)


@given(st.text(max_size=200), st.text(max_size=80))
def test_any_text_gives_finite_values(shipped, text, summary):
    found = shipped.salience(f"Word {text}", f"Word {summary}")
    assert found.attention.shape == (len(found.indices), len(found.summary))
    assert found.attention.sum(1) == pytest.approx(1)
    assert ((found.covered >= 0) & (found.covered <= 1)).all()
    assert 0 <= found.score <= 1 and math.isfinite(found.total + found.penalty)


def test_a_pick_that_is_shown_with_its_speaker_is_wholly_covered():
    model, text = summarizers.load("deepchannel"), samples()["Meeting"].article
    summary = model.summarize(text)
    found = model.salience(text, summary.text)
    assert [found.covered[found.indices.index(index)] for index in summary.indices] == [1, 1, 1]

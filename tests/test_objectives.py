"""Each loss against a small worked example."""

import math

import numpy as np
import pytest
import torch
from accelerate.utils import send_to_device
from torch import nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.network import TrainedSummarizer
from training.data.examples import Example
from training.objectives.actor_critic import returns
from training.objectives.base import shuffled
from training.objectives.main_point import MainPoints, gist
from training.objectives.swaps import Overlaps, expected_gain, ranking_loss
from training.plan import plans

NAMES = ["lstm-seqlab", "lstm-pointer", "transformer-seqlab", "transformer-pointer", "deepchannel", "wordcover"]
NAMES += ["summarunner"]
ARTICLE = [list("abcd"), list("efgh"), list("aceg"), list("hhhh")]
EXAMPLE = Example(ARTICLE, [list("abc"), list("efg")], oracle=[1, 0], matches=[0, 1])
ONE_WORD = Example([["a"]], [["b"]], oracle=[0], matches=[0])
NO_LOSS = [f"{term}_weight=0" for term in ("rouge", "ranking", "covered", "alignment")] + ["contrast=0", "penalty=0"]


@pytest.fixture
def build(vocabulary, toy_corpus):
    def objective(name, *overrides, preset="cpu"):
        (plan,) = plans([name], [toy_corpus], preset, overrides)
        return plan.recipe.objective(plan.recipe.network(plan.config, vocabulary), plan.settings).eval()

    return objective


def collate(objective, *examples):
    return objective.collate(examples, np.random.default_rng(0))


def undecided(objective):
    for parameter in objective.parameters():
        nn.init.zeros_(parameter)
    return objective


def test_seqlab_pays_for_each_sentence(build):
    objective = undecided(build("lstm-seqlab", "rouge_weight=0"))
    nn.init.constant_(objective.network.decoder.label.bias, math.log(3))  # every sentence gets 3/4
    expected = -(2 * math.log(3 / 4) + 2 * math.log(1 / 4) + math.log(3 / 4)) / 2
    assert objective(*collate(objective, EXAMPLE, ONE_WORD)).item() == pytest.approx(expected)


def test_the_pointer_pays_for_each_pick_among_those_left(build):
    objective = undecided(build("lstm-pointer", "rouge_weight=0"))
    assert objective(*collate(objective, EXAMPLE, ONE_WORD)).item() == pytest.approx((math.log(4) + math.log(3)) / 2)


def test_swap_gains_are_differences_in_the_oracles_score():
    oracle = Oracle(ARTICLE, EXAMPLE.reference)
    gains = Overlaps.of([oracle, Oracle([["a"], ["b"]], [["b"]])]).swap_gains(torch.tensor([[3, 0], [0, 1]]))[0]
    without_first = oracle.scores_with([0])
    assert gains[0].tolist() == pytest.approx([0, *(without_first[1:3] - without_first[3]), 0], abs=1e-6)


def test_the_losses_over_swaps():
    overlaps = Overlaps.of([Oracle([["a"], ["b"]], [["b"]])])  # swapping a for b gains (1 + 0) / 2
    logits, gains = torch.tensor([[[0.0, math.log(3)]]]), overlaps.swap_gains(torch.tensor([[0]]))
    assert expected_gain(logits, gains).item() == pytest.approx(3 / 4 * 1 / 2)
    entropy = -(1 / 4 * math.log(1 / 4) + 3 / 4 * math.log(3 / 4))
    assert ranking_loss(logits, gains, temperature=0.5 / math.log(3)).item() == pytest.approx(entropy)


def test_a_contrastive_pair_differs_in_one_sentence(build):
    objective = build("deepchannel")
    sentences, contrasts, _ = collate(objective, EXAMPLE)
    tokens = objective.network.vocabulary.tokens

    def texts(indices):
        return ["".join(tokens[row] for row in sentences.rows[sentences.places[index]] if row) for index in indices[0]]

    positive, negative = texts(contrasts.positive), texts(contrasts.negative)
    assert positive in (["abcd", "efg"], ["efgh", "abc"])
    assert negative[1] == positive[1]
    assert negative[0] in set(texts(contrasts.document)) - {positive[0]}


def test_equations_4_and_6(build):
    objective = build("deepchannel", *NO_LOSS, "contrast=1", "penalty=0.1")
    network, batch = objective.network, collate(objective, EXAMPLE)
    document, positive, negative = (network.encode(batch[0])[indices] for indices in batch[1][:3])
    (better, attention), (worse, _) = (
        network(network.pairs(document, s), torch.ones(1, 2).bool()) for s in (positive, negative)
    )
    contrast = -((0.5 + better).log().sum() - (0.5 + worse).log().sum())
    penalty = (attention[0].T @ attention[0] - 4 / 2 * torch.eye(2)).square().sum().sqrt()
    assert objective(*batch).item() == pytest.approx((contrast + 0.1 * penalty).item(), abs=1e-5)


def test_a_reference_should_cover_its_sources_more_than_another_articles_does_and_draw_their_attention(build):
    objective = build("deepchannel", *NO_LOSS, "covered_weight=2", "alignment_weight=3")
    network, (sentences, contrasts, _) = objective.network, collate(objective, EXAMPLE)
    vectors = network.encode(sentences)
    (own, attention), (other, _) = (
        network(network.pairs(vectors[contrasts.document], vectors[rows]), rows >= 0)
        for rows in (contrasts.reference, contrasts.unrelated)
    )
    rise, (sources,) = (own - other)[0], contrasts.sources
    assert sorted(sources.tolist()) == EXAMPLE.matches
    covered = (1 - rise[:2]).square().mean() + rise[2:].square().mean()
    expected = 2 * covered - 3 * attention[0, sources, [0, 1]].log().mean()
    assert objective(sentences, contrasts, None).item() == pytest.approx(expected.item(), abs=1e-4)


def test_the_paper_preset_starts_and_reads_as_the_authors_code_does(build):
    objective = build("deepchannel", preset="paper")
    network = objective.network
    assert [layer.out_features for layer in (network.mix, *network.mlp[1::2])] == [1024, 256, 1]
    assert network.gru.weight_hh_l0.std().item() == pytest.approx(0.01, rel=0.01)
    assert network.mix.weight.std().item() == pytest.approx(math.sqrt(2 / 3072), rel=0.01)
    assert not any(values.any() for name, values in network.named_parameters() if "bias" in name)
    assert [network.is_long_enough(list(text)) for text in ("abcde", "abcd", "abcde:")] == [True, False, False]
    assert objective(*collate(objective, Example(ARTICLE, [list("abc")], [0], [0]))).item() == 0

    vectors = network.train().encode(network.batch(ARTICLE))[None]  # dropout reaches the MLP's input, and no further
    first, second = (network.pairs(vectors, network.encode(network.batch(ARTICLE))[None]) for _ in range(2))
    assert first.logits.equal(second.logits) and not first.hidden.equal(second.hidden)


def test_wordcover_targets(build):
    example = Example([list("abc"), list("da")], [list("aab"), list("cx")], oracle=[0], matches=[0, 0])
    words, targets = collate(build("wordcover"), example)
    assert targets.stems.tolist() == [2, 1, 1, 0]
    assert targets.bigrams[words.bigram].tolist() == [1, 1, 0, 0, 0]
    assert targets.sentences.tolist() == [1, 0]
    assert targets.log_length.item() == pytest.approx(math.log(5))


def test_the_main_point_head_learns_the_sentence_that_matches_the_headline(build):
    body = build("wordcover")
    objective = MainPoints(body.network, MainPoints.stage_settings(body.settings)).eval()
    batch = collate(objective, Example(ARTICLE, [list("efg")], [1], [1]))
    assert batch[2].argmax() == 1 and batch[2].sum().item() == pytest.approx(1)
    assert objective(*batch).item() == pytest.approx(math.log(4))
    optimizer = torch.optim.Adam(objective.network.main_point_head.parameters(), 0.01)
    for _ in range(20):
        optimizer.zero_grad()
        objective(*batch).backward()
        optimizer.step()
    summary = TrainedSummarizer("test", objective.network).summarize("a b c d\n\ne f g h\n\na c e g\n\nh h h h", 4)
    assert summary.main_point == 1
    assert objective.to("meta")(*send_to_device(batch, "meta")).is_meta


def test_the_gist_of_a_long_reference_is_its_decision_or_else_like_the_title():
    facts, issue, decision = map(str.split, ["a tenant sued", "is rent due in floods", "the court allows the appeal"])
    assert gist([facts, issue, decision], "") == decision
    assert gist([facts, issue], "rent in floods") == issue
    assert gist([facts, issue], "") == facts


@pytest.mark.parametrize("name", NAMES)
def test_a_batchs_loss_is_the_mean_of_its_articles(build, name):
    objective = build(name, *["covered_weight=0"] * (name == "deepchannel"))  # each would draw another negative
    both = objective(*collate(objective, EXAMPLE, ONE_WORD)).item()
    assert both == pytest.approx(
        np.mean([objective(*collate(objective, one)).item() for one in (EXAMPLE, ONE_WORD)]), abs=1e-3
    )


@pytest.mark.parametrize("name", [*NAMES, "refresh", "lstm-pointer-rl"])
@pytest.mark.parametrize(("preset", "bf16"), [("paper", False), ("cpu", True)])
def test_gradients_are_finite(build, name, preset, bf16, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its bf16 LSTM needs instructions that few CPUs have
    objective = build(name, preset=preset).train()
    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        loss = objective(*collate(objective, EXAMPLE, ONE_WORD))
    loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in objective.parameters() if parameter.grad is not None)
    assert objective.network.embedding.weight.grad.any()


def test_returns_weigh_each_place_to_stop_by_its_chance():
    rewards, endings, stops = torch.tensor([[[1.0, 2, 3]], [[10, 20, 30]], [[0, 0.25, 1]]])
    third, second = 3 + 30 / 2, 2 + 20 / 2
    first = 1 + (0.25 * 10 + 0.75 * second) / 2
    assert returns(rewards, endings, stops, discount=0.5).tolist() == [[first, second, third]]


def test_a_pick_earns_its_precision_against_that_steps_reference_sentence(build):
    _, overlaps, facts = collate(build("lstm-pointer-rl"), EXAMPLE)
    assert facts.precisions[0, :3].tolist() == [[0.75, 0, 0.5, 0], [0, 0.75, 0.5, 0], [0, 0, 0, 0]]
    assert facts.repeats[0, 0].tolist() == [[1, 1], [0, 0], [0.5, 0], [0, 0]]
    so_far = overlaps.rouge1_so_far(torch.tensor([0]), torch.tensor([[0, 2, 1]]))
    assert so_far[0].tolist() == pytest.approx([2 * 3 / 10, 2 * 5 / 14, 2 * 6 / 18])


@pytest.mark.parametrize("rollouts", [1, 4])
def test_rewards_alone_teach_the_pointer_what_to_pick_and_when_to_stop(build, rollouts):
    objective = build("lstm-pointer-rl", f"rollouts={rollouts}", "size=16", "filters=4", "sees_repeats=false")
    example = Example([list("hhhh"), list("abcd"), list("dddd"), list("efgh")], EXAMPLE.reference, [], [])
    batch, optimizer = collate(objective, *[example] * (16 // rollouts)), torch.optim.Adam(objective.parameters(), 0.01)
    for _ in range(80):
        optimizer.zero_grad()
        objective(*batch).backward()
        optimizer.step()
    summary = TrainedSummarizer("test", objective.network).summarize("h h h h\n\na b c d\n\nd d d d\n\ne f g h")
    assert summary.indices == [1, 3]
    assert summary.stop_chances[0] == 0 <= summary.stop_chances[1] < 0.5 < summary.stop_chances[2]
    assert sum(summary.steps[1].candidates.values()) == pytest.approx(1 - summary.stop_chances[1])


def test_a_shuffle_moves_the_labels_with_their_sentences_and_leaves_the_tail():
    example = Example([[letter] for letter in "abcdefgh"], [["b"], ["h"]], [1, 7, 3], [1, 7])
    moved = shuffled(example, 6, np.random.default_rng(0))
    assert moved.sentences != example.sentences
    assert sorted(moved.sentences) == example.sentences
    assert moved.sentences[6:] == [["g"], ["h"]]
    assert [moved.sentences[index] for index in moved.oracle] == [["b"], ["h"], ["d"]]
    assert [moved.sentences[index] for index in moved.matches] == moved.reference


@pytest.mark.parametrize("name", ["lstm-seqlab", "lstm-pointer", "deepchannel"])
@pytest.mark.parametrize(("sentences", "picks"), [("1", 1), ("4", 4), ("none", 3)])
def test_the_rouge_term_is_of_summaries_of_the_validated_length(build, monkeypatch, name, sentences, picks):
    seen, swap_gains = [], Overlaps.swap_gains
    monkeypatch.setattr(Overlaps, "swap_gains", lambda self, own: seen.append(own.shape[1]) or swap_gains(self, own))
    objective = build(name, f"valid_sentences={sentences}")
    objective(*objective.collate([EXAMPLE], np.random.default_rng(0)))
    assert seen == [picks]

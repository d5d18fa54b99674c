"""SummaRuNNer and Refresh, each against a small worked example."""

import math
from itertools import combinations

import numpy as np
import pytest
import torch
from torch import nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.refresh import Refresh, RefreshConfig
from summarizers.models.summarunner import SummaRuNNer, SummaRuNNerConfig
from training.data.examples import Example
from training.objectives.refresh import BestExtracts, best_extracts
from training.settings import RefreshSettings

ARTICLE = [list("abcd"), list("efgh"), list("ace"), list("hhhhhhhhh")]
REFERENCE = [list("abc"), list("efg")]


def randomized(network):
    for parameter in list(network.parameters())[1:]:  # the first holds the padding's zeros
        nn.init.normal_(parameter, std=0.5)
    return network.eval().requires_grad_(False)


@pytest.fixture
def summarunner(vocabulary):
    return randomized(SummaRuNNer(SummaRuNNerConfig(embedding_size=4, size=6, positions=3), vocabulary))


@pytest.fixture
def refresh(vocabulary):
    return randomized(Refresh(RefreshConfig(embedding_size=4, filters=2, size=6), vocabulary))


def test_summarunners_logit_is_content_and_salience_less_repetition_plus_position(summarunner):
    network, batch = summarunner, summarunner.batch([ARTICLE])
    (sentences,), (document,) = network.encode(batch)
    summary, expected = torch.zeros(6), []
    for sentence, place, segment in zip(sentences, [0, 1, 2, 2], [0, 2, 5, 7], strict=True):
        position = network.position(torch.cat([network.absolute.weight[place], network.relative.weight[segment]]))
        salience = sentence @ network.salience.weight @ document
        repetition = sentence @ network.novelty.weight.T @ summary.tanh()
        expected.append(network.content(sentence) + salience - repetition + position)
        summary += expected[-1].sigmoid() * sentence
    torch.testing.assert_close(network.label(batch)[0], torch.cat(expected))


def test_refresh_labels_from_the_memory_of_the_article_read_in_reverse(refresh):
    batch, memory = refresh.batch([ARTICLE]), None
    sentences = refresh.cnn(refresh.embedding(batch.windows), batch.starts)
    for sentence in sentences.flip(0):
        memory = refresh.encoder(sentence[None], memory)
    expected = refresh.output(refresh.extractor(sentences, memory)[0])
    torch.testing.assert_close(refresh.label(batch)[0], expected[:, 0])


@pytest.mark.parametrize("name", ["summarunner", "refresh"])
def test_an_articles_logits_do_not_depend_on_its_batch(request, name):
    network, longer = request.getfixturevalue(name), [list("abcdefgh"[: 1 + n % 8]) for n in range(300)]
    together = network.label(network.batch([longer, ARTICLE]))
    torch.testing.assert_close(together[1, :4], network.label(network.batch([ARTICLE]))[0])


def test_the_best_extracts_are_those_that_a_full_search_finds():
    oracle = Oracle(ARTICLE, REFERENCE)
    every = [list(picks) for size in (1, 2, 3) for picks in combinations(range(4), size)]
    scores = sorted((oracle.scores_with(picks[1:])[picks[0]] for picks in every), reverse=True)
    extracts, rewards = zip(*best_extracts(oracle, RefreshSettings(longest_extract=3, best_extracts=5)), strict=True)
    assert sorted(extracts[0]) == [0, 1]
    assert rewards == pytest.approx(scores[:5])


def test_refresh_pays_the_reward_times_the_extracts_negative_log_likelihood(refresh):
    nn.init.zeros_(refresh.output.weight)
    nn.init.constant_(refresh.output.bias, math.log(3))  # every sentence gets 3/4
    objective = BestExtracts(refresh, RefreshSettings(best_extracts=1))
    examples = [Example(ARTICLE, REFERENCE, [], []), Example([["a"]], [["b"]], [], [])]  # the second earns nothing
    reward = Oracle(ARTICLE, REFERENCE).scores_with([0])[1]
    expected = -reward * (2 * math.log(3 / 4) + 2 * math.log(1 / 4)) / 2
    assert objective(*objective.collate(examples, np.random.default_rng(0))).item() == pytest.approx(expected)

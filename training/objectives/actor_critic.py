"""Advantage actor-critic for the pointer (Zhong et al. 2019, section 4.2, after Chen and Bansal 2018).

Pick t earns its ROUGE-1 precision against reference sentence t, and stopping earns the summary's ROUGE-1 F1. Picks are
sampled, but the stop is not: every episode runs to the longest summary, and each stopping point is weighted by its
probability. This has the same expected gradient as sampling the stop, with less noise and with fixed tensor shapes.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from summarizers.evaluation.oracle import Oracle
from summarizers.models.extractor import Extractor
from summarizers.models.stopping import Repeats, SoFar, StoppingPointer
from training import ranks
from training.data.examples import Example
from training.objectives.base import Objective
from training.objectives.swaps import Overlaps
from training.settings import ReinforcementSettings


class Facts(NamedTuple):
    precisions: Tensor  # (article, step, sentence)
    sizes: Tensor  # (article, sentence)
    repeats: Tensor  # (article, pick, sentence, 2)


class Episodes(NamedTuple):
    """Sampled episodes, with each field indexed by (episode, step). At each step the pointer stops or picks."""

    picks: Tensor
    log_chances: Tensor  # of the pick, if it doesn't stop
    stops: Tensor  # the chance of stopping instead
    states: Tensor


class ActorCritic(Objective):
    settings_type = ReinforcementSettings
    settings: ReinforcementSettings
    network: Extractor

    def __init__(self, network: Extractor, settings: ReinforcementSettings) -> None:
        super().__init__(network, settings)
        size = network.config.size
        self.critic = nn.Sequential(nn.Linear(2 * size, size), nn.Tanh(), nn.Linear(size, 1))
        self.step_values = nn.Parameter(torch.zeros(network.config.most_picks))

    def collate(self, examples: Sequence[Example], random: np.random.Generator) -> tuple[Any, Overlaps, Facts]:
        articles = [example.sentences[: self.settings.max_sentences] for example in examples]
        oracles = [Oracle(article, example.reference) for article, example in zip(articles, examples, strict=True)]
        config, (count, longest) = self.network.config, (len(articles), max(map(len, articles)))
        facts = Facts(
            *(torch.zeros(count, *shape) for shape in ((config.most_picks, longest), (longest,), (longest, longest, 2)))
        )
        for row, (article, oracle) in enumerate(zip(articles, oracles, strict=True)):
            size = len(article)
            own = torch.from_numpy(oracle.precisions().T[: config.most_picks])
            facts.precisions[row, : len(own), :size] = own  # a pick past the reference's end earns nothing
            facts.sizes[row, :size] = torch.tensor([len(sentence) for sentence in article])
            if config.sees_repeats:
                facts.repeats[row, :size, :size] = Repeats(article).of(range(size))
        batch = self.network.batch([[tokens[: self.settings.max_words] for tokens in each] for each in articles])
        return batch, Overlaps.of(oracles), facts

    def forward(self, articles: Any, overlaps: Overlaps, facts: Facts) -> Tensor:
        settings = self.settings
        encoded = self.network(articles)
        owners = torch.arange(len(encoded), device=encoded.device).repeat(settings.rollouts)
        episodes = self._rollout(encoded, articles.mask, facts, owners)
        rewards = settings.step_reward * facts.precisions[owners].gather(2, episodes.picks[..., None]).squeeze(2)
        endings = settings.stop_reward * overlaps.rouge1_so_far(owners, episodes.picks)
        stops = episodes.stops.detach()
        going_on = returns(rewards, endings, stops, settings.discount)
        reached = (1 - stops).cumprod(1)  # the chance that each pick is made

        weight, gained = ranks.total(self.counts * torch.stack([reached.sum(), (reached * going_on).sum()]))
        mean = gained / weight  # over the whole batch, however it is shared out
        deviation = (ranks.total(self.counts * (reached * (going_on - mean).square()).sum()) / weight).sqrt() + 1e-2
        values = self.critic(episodes.states.detach()).squeeze(-1).float() + self.step_values
        errors = (going_on - mean) / deviation - values
        advantages = _leave_one_out(errors.detach(), settings.rollouts)
        picking = (reached * advantages * episodes.log_chances).sum()
        stopping = (reached[:, :-1] * episodes.stops[:, 1:] * (endings[:, :-1] - going_on[:, 1:])).sum() / deviation
        return ((reached * errors.square()).sum() - picking - stopping) / len(owners)

    def _rollout(self, encoded: Tensor, mask: Tensor, facts: Facts, owners: Tensor) -> Episodes:
        """Sample one episode for each entry of `owners`, which holds article indices."""
        pointer = self.network.decoder
        assert isinstance(pointer, StoppingPointer)
        glimpse_keys, point_keys = pointer.keys(encoded)
        keys = glimpse_keys[owners], point_keys[owners]
        previous, memory = pointer.first_input(encoded, mask)[owners], None
        available = mask = mask[owners]
        so_far, steps = SoFar.start(facts.sizes[owners]), []
        for _ in range(pointer.most_picks):
            query, memory = pointer.lstm(previous, memory)
            logits, _, state = (values[:, 0] for values in pointer.attend(query, keys, mask))
            log_chances, stop = pointer.decide(state, logits, available, so_far)
            pick = log_chances.detach().exp().multinomial(1)
            steps.append((pick[:, 0], log_chances.gather(1, pick)[:, 0], stop, state))
            available = available.scatter(1, pick, False)
            so_far = so_far.after(pick, facts.repeats[owners, pick[:, 0]])
            previous = encoded[owners, pick[:, 0], None]
        return Episodes(*(torch.stack(column, 1) for column in zip(*steps, strict=True)))


def returns(rewards: Tensor, endings: Tensor, stops: Tensor, discount: float) -> Tensor:
    """The expected return of making each pick. All are (episode, step); `endings` are for a stop after the pick."""
    found, later = [], endings[:, -1]
    for step in reversed(range(rewards.shape[1])):
        found.append(rewards[:, step] + discount * later)
        later = torch.lerp(found[-1], endings[:, step - 1], stops[:, step])  # at step 0 this goes unused
    return torch.stack(found[::-1], 1)


def _leave_one_out(advantages: Tensor, rollouts: int) -> Tensor:
    """Subtract the mean advantage of the same article's other episodes."""
    if rollouts == 1:
        return advantages
    grouped = advantages.unflatten(0, (rollouts, -1))
    return (grouped - (grouped.sum(0) - grouped) / (rollouts - 1)).flatten(0, 1)

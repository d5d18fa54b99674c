"""The one training loop, for every objective and device."""

import copy
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from tqdm import tqdm

from summarizers.errors import InputError
from summarizers.files import staged
from summarizers.models.network import Network
from training.data import TrainingData
from training.objectives import Objective
from training.settings import Settings

log = logging.getLogger(__name__)
SAVE_EVERY = 60.0  # seconds


@dataclass
class Progress:
    step: int = 0
    articles: int = 0
    seconds: float = 0.0  # in training steps, without validation
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def best(self) -> dict[str, float]:
        return max(self.history, key=lambda scores: scores["rouge1"] + scores["rouge2"])


@contextmanager
def _flushing_denormals() -> Iterator[None]:
    """Saturated gates and softmaxes give tiny gradients, on which a CPU crawls."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_flushing_denormals()
def fit(
    objective: Objective,
    data: TrainingData,
    validate: Callable[[Network], dict[str, float]],
    accelerator: Accelerator,
    state_file: Path,
    inherited: frozenset[str] = frozenset(),
) -> Progress:
    """Train, from the state file if there is one, and leave the best-validating weights in the network."""
    settings, network = objective.settings, objective.network
    steps = math.ceil(settings.epochs * math.ceil(len(data) / settings.batch_size))
    checks = {math.ceil(steps * (count + 1) / settings.validations) for count in range(settings.validations)}
    objective.to(accelerator.device)
    model, optimizer = accelerator.prepare(objective, _optimizer(objective, inherited))
    average = copy.deepcopy(network).requires_grad_(False)
    parts = {"objective": objective, "average": average, "optimizer": optimizer}
    progress = _resume(state_file, parts)

    losses: list[torch.Tensor] = []
    saved = time.monotonic()
    model.train()
    bar = tqdm(range(progress.step, steps), initial=progress.step, total=steps, unit=" steps", disable=None)
    for step, indices in zip(bar, _batches(data, settings, progress.step), strict=False):
        started = time.monotonic()
        random = np.random.default_rng([settings.seed, 1, step])  # seeded by step, so that a resumed run is the same
        torch.manual_seed(int(random.integers(2**63)))
        share_of_peak = _schedule(step, steps, settings)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * share_of_peak
        batch = objective.collate([data[index] for index in indices], random)
        loss = model(*send_to_device(batch, accelerator.device))
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        optimizer.zero_grad()
        _move_toward(average, network, 1 / max(1, settings.averaging * step))
        losses.append(loss.detach())
        progress.step, progress.articles = step + 1, progress.articles + len(indices)
        progress.seconds += time.monotonic() - started

        if progress.step in checks:
            mean_loss = torch.stack(losses).mean().item()
            if not math.isfinite(mean_loss):
                raise InputError(f"Training diverged by step {progress.step}; lower learning_rate.")
            losses.clear()
            progress.history.append({"step": progress.step, **validate(average)})
            if progress.best is progress.history[-1]:
                progress.best_weights = copy.deepcopy(average.state_dict())
            _report(bar, progress, steps, mean_loss)
        if progress.step in checks or time.monotonic() - saved > SAVE_EVERY:
            _save(state_file, parts, progress)
            saved = time.monotonic()
    network.load_state_dict(progress.best_weights)
    return progress


def _optimizer(objective: Objective, inherited: frozenset[str]) -> torch.optim.Optimizer:
    """`inherited` names the network's weights that were trained before this run."""
    settings, network = objective.settings, objective.network
    vectors = network.embedding.weight.requires_grad_(settings.embedding_rate > 0)
    old = [each for name, each in network.named_parameters() if name in inherited and each is not vectors]
    for each in old:
        each.requires_grad_(settings.inherited_rate > 0)
    placed = {vectors, *old}
    new = [each for each in objective.parameters() if each not in placed]
    groups = [
        (new, 1.0, settings.weight_decay),
        (old, settings.inherited_rate, settings.weight_decay),
        ([vectors], settings.embedding_rate * (settings.inherited_rate if inherited else 1), 0.0),
    ]
    return torch.optim.AdamW(
        [{"params": own, "peak": rate * settings.learning_rate, "weight_decay": decay} for own, rate, decay in groups],
        fused=True,
    )


def _schedule(step: int, steps: int, settings: Settings) -> float:
    rising = (step + 1) / max(1, settings.warm_up * steps)
    return min(rising, 1 - (1 - settings.final_rate) * step / steps)


def _batches(data: TrainingData, settings: Settings, start: int) -> Iterator[list[int]]:
    """Batches of article indices without end, from step `start`."""
    epoch, skip = divmod(start, math.ceil(len(data) / settings.batch_size))
    pool = settings.bucket * settings.batch_size
    while True:
        random = np.random.default_rng([settings.seed, 0, epoch])
        order = data.epoch(random, settings.reweight).tolist()
        order = [index for at in range(0, len(order), pool) for index in sorted(order[at : at + pool], key=data.size)]
        for at in random.permutation(range(0, len(order), settings.batch_size))[skip:]:
            yield order[at : at + settings.batch_size]
        epoch, skip = epoch + 1, 0


@torch.no_grad()
def _move_toward(average: Network, network: Network, share: float) -> None:
    for averaged, current in zip(average.parameters(), network.parameters(), strict=True):
        if current.requires_grad:
            averaged.lerp_(current, share)


def _report(bar: tqdm, progress: Progress, steps: int, loss: float) -> None:
    scores, rate = progress.history[-1], progress.articles / progress.seconds
    with bar.external_write_mode():
        log.info(
            "Step %d of %d: loss %.3f, validation ROUGE-1 %.2f, ROUGE-2 %.2f, %.0f articles a second.",
            *(progress.step, steps, loss, scores["rouge1"], scores["rouge2"], rate),
        )


def _save(path: Path, parts: dict[str, Any], progress: Progress) -> None:
    with staged(path) as draft:
        torch.save({"progress": asdict(progress), **{name: part.state_dict() for name, part in parts.items()}}, draft)


def _resume(path: Path, parts: dict[str, Any]) -> Progress:
    if not path.exists():
        return Progress()
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(state[name])
    except (RuntimeError, EOFError, UnpicklingError):
        raise InputError(f"Cannot resume from {path}; delete it to start the run again.") from None
    log.info("Resuming from step %d.", state["progress"]["step"])
    return Progress(**state["progress"])

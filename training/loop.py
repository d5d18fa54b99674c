"""The one training loop, for every objective, device and number of processes."""

import copy
import io
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from torch.optim.swa_utils import get_ema_multi_avg_fn
from tqdm import tqdm

from summarizers.errors import InputError
from summarizers.files import staged
from summarizers.models.network import Network
from training import ranks
from training.data.batches import step_count, steps_from
from training.data.dataset import TrainingData
from training.objectives.base import Objective
from training.settings import Settings

log = logging.getLogger(__name__)
SAVE_EVERY = 60.0  # seconds


@dataclass
class Progress:
    """How far a run has come. Rank 0 alone saves and reads it, so a run can go on with any number of ranks."""

    step: int = 0
    articles: int = 0
    seconds: float = 0.0  # in training steps, without validation
    history: list[dict[str, float]] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    @property
    def best(self) -> dict[str, float]:
        return max(self.history, key=lambda scores: scores["rouge1"] + scores["rouge2"])


def save(path: Path, parts: dict[str, Any], progress: Progress) -> None:
    if ranks.rank() == 0:
        content = io.BytesIO()  # On a full disk, torch.save to a file raises an error that doesn't name the cause.
        torch.save({"progress": vars(progress), **{name: part.state_dict() for name, part in parts.items()}}, content)
        with staged(path) as draft:
            draft.write_bytes(content.getbuffer())


def resume(path: Path, parts: dict[str, Any]) -> Progress:
    """Load each part from the file, if there is one."""
    if (state := ranks.on_first(lambda: _read(path))) is None:
        return Progress()
    try:
        for name, part in parts.items():
            part.load_state_dict(state[name])
    except RuntimeError:
        raise _unreadable(path) from None
    log.info("Resuming from step %d.", state["progress"]["step"])
    return Progress(**state["progress"])


def _read(path: Path) -> dict[str, Any] | None:
    try:
        return torch.load(path, map_location="cpu", weights_only=True) if path.exists() else None
    except (RuntimeError, OSError, EOFError, UnpicklingError):
        raise _unreadable(path) from None


def _unreadable(path: Path) -> InputError:
    return InputError(f"Cannot resume from {path}; delete it to start the run again.")


@contextmanager
def _flushing_denormals() -> Iterator[None]:
    """Saturated gates and softmaxes give denormal gradients, which are very slow on a CPU."""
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
    steps, device = step_count(data, settings), accelerator.device
    checks = {math.ceil(steps * (count + 1) / settings.validations) for count in range(settings.validations)}
    objective.to(device)
    optimizer = _optimizer(objective, inherited)
    average = copy.deepcopy(network).to(device).requires_grad_(False)  # `to` re-flattens RNN weights for cuDNN
    parts = {"objective": objective, "average": average, "optimizer": optimizer}
    progress = resume(state_file, parts)
    remaining = steps_from(progress.step, objective, data, accelerator)
    model, optimizer = accelerator.prepare(objective, optimizer)

    losses, counted_from = torch.zeros((), device=device), progress.step
    saved = started = time.monotonic()
    model.train()
    bar = tqdm(remaining, initial=progress.step, total=steps, unit=" steps", disable=True if ranks.rank() else None)
    for step in bar:
        torch.manual_seed(step.seed)
        share_of_peak = _schedule(step.number, steps, settings)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * share_of_peak
        objective.counts = step.share > 0
        loss = step.share * model(*send_to_device(step.batch, device, non_blocking=True))
        accelerator.backward(loss * accelerator.num_processes)  # the ranks' gradients are averaged
        accelerator.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        optimizer.zero_grad()
        _update_average(average, network, 1 / max(1, settings.averaging * step.number))
        losses += loss.detach()
        progress.step, progress.articles = step.number + 1, progress.articles + step.articles
        if progress.step not in checks and (ranks.rank() or time.monotonic() - saved < SAVE_EVERY):
            continue

        if device.type == "cuda":
            torch.cuda.synchronize(device)  # the steps that are still queued count as training time
        progress.seconds += time.monotonic() - started
        if progress.step in checks:
            mean_loss = ranks.total(losses).item() / (progress.step - counted_from)
            if not math.isfinite(mean_loss):
                raise InputError(f"Training diverged by step {progress.step}; lower learning_rate.")
            losses, counted_from = torch.zeros_like(losses), progress.step
            progress.history.append({"step": progress.step, **validate(average)})
            if progress.best is progress.history[-1]:
                progress.best_weights = copy.deepcopy(average.state_dict())
            _report(bar, progress, steps, mean_loss)
        save(state_file, parts, progress)
        saved = started = time.monotonic()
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
    return (torch.optim.AdamW if settings.decoupled_decay else torch.optim.Adam)(
        [{"params": own, "peak": rate * settings.learning_rate, "weight_decay": decay} for own, rate, decay in groups],
        fused=True,
    )


def _schedule(step: int, steps: int, settings: Settings) -> float:
    rising = (step + 1) / max(1, settings.warm_up * steps)
    falling = 1 - (1 - settings.final_rate) * step / steps
    return min(rising, falling) / (2 if step >= settings.halve_after * steps else 1)


def _update_average(average: Network, network: Network, share: float) -> None:
    pairs = [pair for pair in zip(average.parameters(), network.parameters(), strict=True) if pair[1].requires_grad]
    if pairs:
        get_ema_multi_avg_fn(1 - share)(*map(list, zip(*pairs, strict=True)), 0)


def _report(bar: tqdm, progress: Progress, steps: int, loss: float) -> None:
    scores, rate = progress.history[-1], progress.articles / progress.seconds
    with bar.external_write_mode():
        log.info(
            "Step %d of %d: loss %.3f, validation ROUGE-1 %.2f, ROUGE-2 %.2f, %.0f articles a second.",
            *(progress.step, steps, loss, scores["rouge1"], scores["rouge2"], rate),
        )

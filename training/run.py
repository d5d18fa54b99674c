"""From plans to exported checkpoints."""

import logging
import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from summarizers import cards, checkpoint
from summarizers.devices import uses_gpu
from summarizers.errors import InputError
from summarizers.models.network import Network
from summarizers.models.pretrained import storing_means
from summarizers.models.wordcover.network import WordCover
from summarizers.registry import checkpoint_folder
from training import ranks
from training.cache import cache_folder, file_hash
from training.data.dataset import Corpus, TrainingData
from training.initial import initial_network
from training.loop import Progress, fit
from training.objectives.base import Objective
from training.objectives.main_point import MainPoints
from training.plan import Plan
from training.settings import Settings, WordCoverSettings
from training.validation import validate

log = logging.getLogger(__name__)


def make_accelerator(device: str = "auto") -> Accelerator:
    """Use a GPU if there is one and `device` allows it, with bf16 where supported. Otherwise use the CPU."""
    gpu = uses_gpu(device)
    if int(os.environ.get("WORLD_SIZE", "1")) > 1 and "LOCAL_RANK" not in os.environ:  # it would wait for the others
        raise InputError("WORLD_SIZE is set, but not LOCAL_RANK: unset it, or use torchrun or accelerate launch.")
    return Accelerator(
        cpu=not gpu,
        mixed_precision="bf16" if gpu and torch.cuda.is_bf16_supported(including_emulation=False) else "no",
        # Some settings leave a weight out of the loss. It is unused in every step, so DDP need only find it once.
        kwargs_handlers=[DistributedDataParallelKwargs(static_graph=True)],
    )


def train(plans: Sequence[Plan], out: Path, accelerator: Accelerator, command: str = "") -> Iterator[Path]:
    """Write out/NAME for each plan, and yield it. A killed run resumes from a state that is saved every minute.

    Every rank calls it. Rank 0 alone reads and writes checkpoints, so the others need not share its disk.
    """
    ranks.on_first(lambda: _prepare_output(plans, out))
    with TemporaryDirectory() as scratch:
        made: dict[str, Path] = {}
        states: list[Path] = []

        def make(plan: Plan) -> Path:
            """Train the plan, after any parent, and return its folder. A parent that wasn't asked for is not kept."""
            if plan.name not in made:
                start = plan.settings.start
                origin = make(plan.parent) if plan.parent else checkpoint_folder(start) if start else None
                with storing_means(cache_folder("encodings")):
                    network, provenance = _run(plan, origin, out, accelerator, states)
                made[plan.name] = Path(out if plan in plans else scratch, plan.name)
                card = {"command": command, **provenance}
                ranks.on_first(lambda: checkpoint.save(made[plan.name], plan.name, network, card))
                accelerator.free_memory()
            return made[plan.name]

        yield from map(make, plans)
    if accelerator.is_main_process:
        for state_file in states:  # deleted last, so that a kill during a later model doesn't lose the earlier ones
            state_file.unlink(missing_ok=True)


def _prepare_output(plans: Sequence[Plan], out: Path) -> None:
    for plan in plans:
        checkpoint.check_replaceable(out / plan.name)
    out.mkdir(parents=True, exist_ok=True)
    try:
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"Cannot write in {out}: {error.strerror}. Choose another --out.") from None


def _run(
    plan: Plan, origin: Path | None, out: Path, accelerator: Accelerator, states: list[Path]
) -> tuple[Network, dict[str, Any]]:
    """Train one plan, and return the network and its provenance. Adds the run's state files to `states`."""
    settings = plan.settings
    data = _load_matching_data(plan.corpora, settings)
    network, inherited = ranks.on_first(lambda: initial_network(plan, data, origin, accelerator.device))
    history: dict[str, Any] = {}
    if origin:
        card = ranks.on_first(lambda: cards.read_card(origin))
        history["start"] = {key: card[key] for key in ("name", "sha256", "data", "start") if key in card}

    def stage(
        verb: str, data: TrainingData, corpora: Sequence[Corpus], objective: Objective, inherited: frozenset[str]
    ) -> Progress:
        log.info("%s %s on %s articles, on %s.", verb, plan.name, f"{len(data):,}", _where(accelerator))
        settings = objective.settings
        objective.prepare(data)
        others = [path for corpus in corpora for path in corpus.valid] + (
            [Path(settings.glove)] if settings.glove else []
        )
        inputs = (data.description, list(map(file_hash, others)), history, plan.corpora)
        identity = (verb, plan.name, settings, network.config, out.resolve(), inputs)
        states.append(cache_folder("runs", *identity).with_suffix(".pt"))
        validation = partial(validate, articles=data.validation, sentences=settings.valid_sentences)
        return fit(objective, data, validation, accelerator, states[-1], inherited)

    def objective(kind: type[Objective], settings: Settings) -> Objective:
        torch.manual_seed(settings.seed)
        return kind(network, settings)

    if plan.pretraining:
        other = _load_matching_data(plan.pretraining, settings)
        first = objective(plan.recipe.objective, replace(settings, epochs=settings.pretrain_epochs))
        progress = stage("Pre-training", other, plan.pretraining, first, inherited)
        history["pretraining"] = {"data": other.description, "validation": progress.best}
    progress = stage("Training", data, plan.corpora, objective(plan.recipe.objective, settings), inherited)
    if isinstance(network, WordCover) and network.main_point_head and isinstance(settings, WordCoverSettings):
        last = objective(MainPoints, MainPoints.stage_settings(settings))
        other = _load_matching_data(plan.main_points, last.settings)
        network.requires_grad_(True)
        trained = frozenset(name for name in network.state_dict() if not name.startswith("main_point_head."))
        head = stage("Training the main-point head of", other, plan.main_points, last, trained)
        history["main_points"] = {"data": other.description, "training_seconds": round(head.seconds)}
    return network, {
        "preset": plan.preset,
        "seed": settings.seed,
        "settings": asdict(settings),
        **history,
        "data": data.description,
        "hardware": _hardware(accelerator),
        "world_size": accelerator.num_processes,
        "training_seconds": round(progress.seconds),
        "articles_per_second": round(progress.articles / progress.seconds, 1),
        "validation": progress.best,
        "history": progress.history,
    }


def _load_matching_data(corpora: Sequence[Corpus], settings: Settings) -> TrainingData:
    data = ranks.on_each(lambda: TrainingData(corpora, settings.train_limit, settings.valid_limit))
    first, *others = ranks.gathered((data.identity, len(data.validation)))
    if different := [rank for rank, theirs in enumerate(others, 1) if theirs != first]:
        raise InputError(f"Rank {different[0]} has other data than rank 0; give every machine the same files.")
    return data


def _where(accelerator: Accelerator) -> str:
    count = accelerator.num_processes
    return accelerator.device.type + (f", in {count} processes" if count > 1 else "")


def _hardware(accelerator: Accelerator) -> str:
    if accelerator.device.type == "cuda":
        return f"{torch.cuda.get_device_name(accelerator.device)}, mixed precision: {accelerator.mixed_precision}"
    return f"{platform.machine()} CPU, threads: {torch.get_num_threads()}"

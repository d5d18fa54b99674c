"""From plans to exported checkpoints."""

import logging
import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from accelerate import Accelerator

from summarizers import checkpoint
from summarizers.errors import InputError
from summarizers.models.network import Network
from summarizers.models.pretrained import storing_means
from summarizers.registry import checkpoint_folder
from training.cache import cache_folder, file_hash
from training.data import Corpus, TrainingData
from training.initial import initial_network
from training.loop import Progress, fit
from training.plan import Plan
from training.settings import Settings
from training.validation import Validation

log = logging.getLogger(__name__)


def make_accelerator(device: str = "auto") -> Accelerator:
    """A GPU, with bf16 where it has it, if there is one and `device` allows; otherwise the CPU."""
    if device not in ("auto", "cpu", "cuda"):
        raise InputError(f"Unknown device {device!r}: choose auto, cpu or cuda, and a card with CUDA_VISIBLE_DEVICES.")
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("The device is cuda, but PyTorch finds no CUDA GPU here.")
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        raise InputError("Training runs in one process; start it without torchrun or accelerate launch.")
    gpu = device != "cpu" and torch.cuda.is_available()
    return Accelerator(cpu=not gpu, mixed_precision="bf16" if gpu and torch.cuda.is_bf16_supported() else "no")


def train(plans: Sequence[Plan], out: Path, accelerator: Accelerator, command: str = "") -> Iterator[Path]:
    """Write out/NAME for each plan, and yield it. If killed and started again, it goes on from its last minute."""
    for plan in plans:
        checkpoint.check_replaceable(out / plan.name)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        made: dict[str, Path] = {}
        states: list[Path] = []

        def make(plan: Plan) -> Path:
            """A parent that wasn't asked for is trained but not kept."""
            if plan.name not in made:
                start = plan.settings.start
                origin = make(plan.parent) if plan.parent else checkpoint_folder(start) if start else None
                with storing_means(cache_folder("encodings")):
                    network, provenance = _run(plan, origin, out, accelerator, states)
                made[plan.name] = Path(out if plan in plans else scratch, plan.name)
                checkpoint.save(made[plan.name], plan.name, network, {"command": command, **provenance})
                accelerator.free_memory()
            return made[plan.name]

        yield from map(make, plans)
    for state_file in states:  # only now, so that a kill during a later model doesn't cost the earlier ones
        state_file.unlink(missing_ok=True)


def _run(
    plan: Plan, origin: Path | None, out: Path, accelerator: Accelerator, states: list[Path]
) -> tuple[Network, dict[str, Any]]:
    """The trained network and how it was made. Adds the files that hold the run's state to `states`."""
    settings = plan.settings
    data = TrainingData(plan.corpora, settings.train_limit, settings.valid_limit)
    network, inherited = initial_network(plan, data, origin, accelerator.device)
    history: dict[str, Any] = {}
    if origin:
        card = checkpoint.read_card(origin)
        history["start"] = {key: card[key] for key in ("name", "sha256", "data", "start") if key in card}

    def stage(verb: str, data: TrainingData, corpora: Sequence[Corpus], settings: Settings) -> Progress:
        log.info("%s %s on %s articles, on %s.", verb, plan.name, f"{len(data):,}", accelerator.device)
        torch.manual_seed(settings.seed)
        objective = plan.recipe.objective(network, settings)
        objective.prepare(data)
        others = [path for corpus in corpora for path in corpus.valid] + (
            [Path(settings.glove)] if settings.glove else []
        )
        inputs = (data.description, list(map(file_hash, others)), history, plan.corpora)
        identity = (verb, plan.name, settings, network.config, out.resolve(), inputs)
        states.append(cache_folder("runs", *identity).with_suffix(".pt"))
        validation = Validation(data.validation, settings.valid_sentences)
        return fit(objective, data, validation, accelerator, states[-1], inherited)

    if plan.pretraining:
        other = TrainingData(plan.pretraining, settings.train_limit, settings.valid_limit)
        progress = stage("Pre-training", other, plan.pretraining, replace(settings, epochs=settings.pretrain_epochs))
        history["pretraining"] = {"data": other.description, "validation": progress.best}
    progress = stage("Training", data, plan.corpora, settings)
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


def _hardware(accelerator: Accelerator) -> str:
    if accelerator.device.type == "cuda":
        return f"{torch.cuda.get_device_name(accelerator.device)}, mixed precision: {accelerator.mixed_precision}"
    return f"{platform.machine()} CPU, threads: {torch.get_num_threads()}"

"""From plans to exported checkpoints."""

import logging
import os
import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch
from accelerate import Accelerator

from summarizers import checkpoint
from summarizers.errors import InputError
from summarizers.models.network import Network
from training import vectors
from training.cache import cache_folder, file_hash
from training.data import TrainingData
from training.loop import fit
from training.plan import Plan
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
    states = []
    for plan in plans:
        states.append(_run(plan, out / plan.name, accelerator, command))
        yield out / plan.name
    for state_file in states:  # only now, so that a kill during a later model doesn't cost the earlier ones
        state_file.unlink()


def _run(plan: Plan, folder: Path, accelerator: Accelerator, command: str) -> Path:
    """Returns the file that holds the run's state."""
    settings = plan.settings
    data = TrainingData(plan.corpora, settings.train_limit, settings.valid_limit)
    log.info("Training %s on %s articles, on %s.", plan.name, f"{len(data):,}", accelerator.device)
    objective = plan.recipe.objective(_initial_network(plan, data), settings)
    objective.prepare(data)
    identity = (plan.name, settings, plan.config, data.description, folder.resolve(), _hashes_of_other_inputs(plan))
    state_file = cache_folder("runs", *identity).with_suffix(".pt")
    torch.set_flush_denormal(True)  # saturated gates and softmaxes give tiny gradients, on which a CPU crawls
    try:
        progress = fit(objective, data, Validation(data.validation, settings.valid_sentences), accelerator, state_file)
    finally:
        torch.set_flush_denormal(False)
    provenance = {
        "command": command,
        "preset": plan.preset,
        "seed": settings.seed,
        "settings": asdict(settings),
        "data": data.description,
        "hardware": _hardware(accelerator),
        "world_size": accelerator.num_processes,
        "training_seconds": round(progress.seconds),
        "articles_per_second": round(progress.articles / progress.seconds, 1),
        "validation": progress.best,
        "history": progress.history,
    }
    checkpoint.save(folder, plan.name, objective.network, provenance)
    accelerator.free_memory()
    return state_file


def _initial_network(plan: Plan, data: TrainingData) -> Network:
    settings = plan.settings
    vocabulary = vectors.count_vocabulary(data, settings.vocabulary_size)
    if settings.glove:
        table = vectors.glove(Path(settings.glove), vocabulary)
    else:
        table = vectors.word2vec(data, vocabulary, plan.config.embedding_size, settings.word2vec_epochs)
    torch.manual_seed(settings.seed)
    network = plan.recipe.network(replace(plan.config, embedding_size=table.shape[1]), vocabulary)
    network.embedding.weight.data.copy_(torch.from_numpy(table))
    return network


def _hashes_of_other_inputs(plan: Plan) -> list[str]:
    paths = [path for corpus in plan.corpora for path in corpus.valid]
    return [file_hash(path) for path in paths + ([Path(plan.settings.glove)] if plan.settings.glove else [])]


def _hardware(accelerator: Accelerator) -> str:
    if accelerator.device.type == "cuda":
        return f"{torch.cuda.get_device_name(accelerator.device)}, mixed precision: {accelerator.mixed_precision}"
    return f"{platform.machine()} CPU, threads: {torch.get_num_threads()}"

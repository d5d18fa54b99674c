"""The batch for each training step. It depends on the seed and the step's number, not on the process that makes it."""

import copy
import gc
import math
import os
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from accelerate import Accelerator
from joblib import cpu_count
from torch.utils.data import DataLoader, Dataset

from summarizers.models.bert_extractor import BertExtractor
from training.data.dataset import TrainingData
from training.objectives.base import Objective
from training.pool import training_workers
from training.settings import Settings

_CORES_PER_WORKER = 8  # on a CPU; with fewer cores, a core is better spent on the network


class Step(NamedTuple):
    number: int
    seed: int  # for this rank's draws inside the network
    articles: int  # in the whole batch
    share: float  # the fraction of those articles that this rank has
    batch: tuple[Any, ...]


class _Steps(Dataset[Step]):
    """A dataset whose index is a step's number together with the indices of its articles."""

    def __init__(self, prepare: Callable[[tuple[int, list[int]]], Step]) -> None:
        self._prepare = prepare

    def __getitem__(self, index: tuple[int, list[int]]) -> Step:
        return self._prepare(index)


def step_count(data: TrainingData, settings: Settings) -> int:
    return math.ceil(settings.epochs * math.ceil(len(data) / settings.batch_size))


def steps_from(start: int, objective: Objective, data: TrainingData, accelerator: Accelerator) -> Iterator[Step]:
    """Yield this rank's part of each remaining step, prepared ahead by workers where there are cores to spare."""
    network, gpu = objective.network, accelerator.device.type == "cuda"
    encodes = False  # whether preparing a batch runs the encoder on the device, which a forked worker can't use
    if isinstance(network, BertExtractor):
        _ = network.pretrained  # loaded before the workers are forked, so that they share it
        encodes = network.config.bert_unit == "sentences"
    cores = cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    workers = 0 if encodes else training_workers(cores - 1 if gpu else cores // _CORES_PER_WORKER)
    if gpu and not encodes:
        objective = copy.deepcopy(objective).cpu()

    def prepare(numbered: tuple[int, list[int]]) -> Step:
        return prepared(objective, data, *numbered, accelerator.process_index, accelerator.num_processes)

    batches = islice(_batches(data, objective.settings, start), step_count(data, objective.settings) - start)
    if workers:
        gc.collect()  # A forked worker that freed inherited CUDA tensors would crash.
    yield from DataLoader(
        _Steps(prepare),
        batch_size=None,
        sampler=enumerate(batches, start),
        num_workers=workers,
        collate_fn=lambda step: step,
        pin_memory=gpu and not encodes,
        multiprocessing_context="fork" if workers else None,  # Forked workers share this process's memory maps.
    )


def prepared(objective: Objective, data: TrainingData, number: int, indices: list[int], rank: int, ranks: int) -> Step:
    random = np.random.default_rng([objective.settings.seed, 1, number])
    seed = int(random.integers(2**63)) + rank
    first, end = (len(indices) * edge // ranks for edge in (rank, rank + 1))
    for index in indices[:first]:  # advance the generator, so that the draws match those of a single process
        objective.draw(data[index], random)
    own = indices[first:end] or indices[:1]  # every rank must run the network, if only on an article that won't count
    batch = objective.collate([data[index] for index in own], random)
    return Step(number, seed, len(indices), (end - first) / len(indices), batch)


def _batches(data: TrainingData, settings: Settings, start: int) -> Iterator[list[int]]:
    """Yield batches of article indices forever, from step `start`."""
    epoch, skip = divmod(start, math.ceil(len(data) / settings.batch_size))
    pool = settings.bucket * settings.batch_size
    while True:
        random = np.random.default_rng([settings.seed, 0, epoch])
        order = data.epoch(random, settings.reweight)
        for at in range(0, len(order), pool):
            order[at : at + pool] = sorted(order[at : at + pool], key=data.sizes.__getitem__)
        for at in random.permutation(np.arange(0, len(order), settings.batch_size))[skip:]:
            yield order[at : at + settings.batch_size].tolist()
        epoch, skip = epoch + 1, 0

"""The path that a GPU takes. What can be checked without one is; the rest is skipped."""

import copy
import subprocess
import sys

import numpy as np
import pytest
import torch
from accelerate.utils import send_to_device
from torch import nn

import summarizers
from summarizers import InputError, cards
from summarizers.corpora.corpus import read_corpus
from training.data.batches import steps_from
from training.data.dataset import TrainingData
from training.initial import initial_network
from training.plan import plans
from training.recipes import RECIPES
from training.run import make_accelerator

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")
SMALL = ["size=16", "embedding_size=16", "train_limit=24", "word2vec_epochs=1", "batch_size=5", "dropout=0"]
OBJECTIVES = ["lstm-seqlab", "transformer-pointer", "deepchannel", "summarunner", "refresh", "wordcover"]
each_objective = pytest.mark.parametrize("name", [*OBJECTIVES, "lstm-pointer-rl", "lstm-pointer-bert"])
each_preset = pytest.mark.parametrize("preset", ["cpu", "paper"])


@pytest.fixture
def build(toy_corpus, own_bert):
    """An objective, its data and a batch."""

    def made(name, preset="cpu", *overrides):
        own = [f"bert={own_bert}"] if "bert" in name else ["word_dropout=0"] if name == "wordcover" else []
        (plan,) = plans([name], [toy_corpus], preset, [*SMALL, *own, *overrides])
        data = TrainingData(plan.corpora, plan.settings.train_limit, 1)
        network, _ = initial_network(plan, data, None, torch.device("cpu"))
        objective = plan.recipe.objective(network, plan.settings)
        objective.prepare(data)
        return objective, data, objective.collate([data[index] for index in range(5)], np.random.default_rng(0))

    return made


@each_objective
@each_preset
def test_a_step_reads_no_value_back_and_makes_no_tensor_on_the_cpu(build, name, preset):
    """Meta tensors have no values, and mix with no others."""
    objective, _, batch = build(name, preset, "dropout=0.1")
    loss = objective.to("meta")(*send_to_device(batch, "meta"))
    loss.backward()
    assert loss.is_meta and loss.shape == ()
    assert any(parameter.grad is not None for parameter in objective.network.parameters())


@pytest.mark.parametrize("name", ["lstm-pointer", "deepchannel"])
def test_rnns_keep_float32_under_autocast_and_a_copy_runs_its_own(build, name):
    original, _, batch = build(name)
    objective, types = copy.deepcopy(original), set()
    rnns = [module for module in objective.modules() if isinstance(module, nn.RNNBase)]
    for rnn in rnns:
        rnn.register_forward_hook(lambda _module, _inputs, output: types.add(output[0].dtype))
    with torch.autocast("cpu", torch.bfloat16):
        loss = objective(*batch)
    loss.backward()
    assert types == {torch.float32}
    assert all(rnn.weight_hh_l0.grad.any() for rnn in rnns)


def test_the_papers_bert_runs_in_the_step_and_not_while_its_batch_is_prepared(build, monkeypatch):
    objective, data, _ = build("lstm-pointer-bert", "paper")
    calls = []
    objective.network.pretrained._model.register_forward_hook(lambda *_: calls.append("encoder"))
    monkeypatch.setenv("SUMLENS_WORKERS", "0")
    step = next(steps_from(0, objective, data, make_accelerator("cpu")))
    assert not calls
    objective(*step.batch)
    assert calls


@pytest.mark.parametrize(
    ("name", "preset"), [("deepchannel", "cpu"), ("wordcover", "cpu"), ("lstm-pointer-bert", "paper")]
)
def test_workers_prepare_the_same_steps(build, name, preset, monkeypatch):
    objective, data, _ = build(name, preset, "epochs=2")
    found = []
    for workers in "02":
        monkeypatch.setenv("SUMLENS_WORKERS", workers)
        found.append(list(steps_from(3, objective, data, make_accelerator("cpu"))))
    assert [step.number for step in found[1]] == list(range(3, 10))
    torch.testing.assert_close(*found, rtol=0, atol=0)
    monkeypatch.setenv("SUMLENS_WORKERS", "many")
    with pytest.raises(InputError, match="SUMLENS_WORKERS must be a whole number"):
        next(steps_from(0, objective, data, make_accelerator("cpu")))


def gradient(objective):
    return torch.cat([each.grad.flatten().cpu() for each in objective.parameters() if each.grad is not None])


@needs_cuda
@each_objective
@each_preset
def test_a_gpu_finds_the_cpus_loss_and_gradient(build, name, preset, monkeypatch):
    monkeypatch.setattr(torch.Tensor, "multinomial", lambda chances, _: chances.argmax(1, keepdim=True))
    on_cpu, _, batch = build(name, preset)
    on_gpu = copy.deepcopy(on_cpu).cuda()
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        losses = on_cpu(*batch), on_gpu(*send_to_device(batch, "cuda"))
        for loss in losses:
            loss.backward()
    assert losses[1].item() == pytest.approx(losses[0].item(), rel=1e-3, abs=1e-4)
    assert (gradient(on_gpu) - gradient(on_cpu)).norm() < 1e-2 * gradient(on_cpu).norm()


@needs_cuda
@each_objective
@each_preset
def test_a_step_in_bf16_never_waits_for_the_gpu(build, name, preset):
    objective, _, batch = build(name, preset, "dropout=0.1")
    objective, batch = objective.cuda(), send_to_device(batch, "cuda")
    try:
        for mode in ("default", "error"):  # the first step sets up cuDNN
            torch.cuda.set_sync_debug_mode(mode)
            with torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_bf16_supported()):
                loss = objective(*batch)
            loss.backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert gradient(objective).isfinite().all() and gradient(objective).any()


@needs_cuda
def test_checkpoints_from_a_gpu_have_learned_and_load_on_a_cpu(toy_corpus, tiny_bert, tmp_path):
    settings = ["batch_size=8", "epochs=4", "embedding_size=16", "word2vec_epochs=40", "embedding_rate=10"]
    command = ["train", "all", "--data", toy_corpus, "--preset", "quick", "--device", "cuda", "--out", tmp_path]
    command += [word for setting in (*settings, f"bert={tiny_bert}") for word in ("--set", setting)]
    subprocess.run([sys.executable, "-m", "sumlens", *command], check=True)  # Accelerate allows a process one device
    articles = list(read_corpus(toy_corpus / "test.jsonl"))
    for name in RECIPES:
        assert "mixed precision" in cards.read_card(tmp_path / name)["hardware"]
        summaries = summarizers.load(tmp_path / name, "cpu").summarize_many([each.text for each in articles], 3)
        right = [summary.text == each.references[0] for summary, each in zip(summaries, articles, strict=True)]
        assert np.mean(right) > 0.7, name

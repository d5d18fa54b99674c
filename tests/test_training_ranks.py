"""Training in two processes, on loopback. Run as a script, this file is one of them."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import torch
from accelerate import Accelerator

from sumlens.cli import main
from summarizers import InputError, cards, checkpoint
from training import loop
from training.data import vectors
from training.plan import plans
from training.run import make_accelerator, train

# Batches of five and of one: shared unevenly, and too small to share.
BRIEF = ["train_limit=11", "batch_size=5", "epochs=1", "validations=1", "word2vec_epochs=1", "dropout=0"]
RUNS = {
    "lstm-pointer-rl": ["shuffle=true", "rollouts=1"],  # its parent isn't kept, and is then frozen
    "deepchannel-transfer": ["pretrain={corpus}", "pretrain_epochs=1"],
    "wordcover": ["word_dropout=0", "main_point_epochs=1"],
    "transformer-seqlab-bert": ["keep_words=false", "embedding_rate=1", "bert={bert}"],  # the word vectors go unused
}
LEARNS = ["batch_size=7", "epochs=4", "validations=2", "embedding_size=16", "word2vec_epochs=40", "embedding_rate=10"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def environment(**more):
    alone = {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "PYTHONPATH": str(Path(__file__).parents[1])}
    return os.environ | alone | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"} | more


def as_two_machines(folder, *arguments):
    """Each rank has its own cache, and no launcher to end it. Returns their statuses, outputs and errors."""
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port(), "WORLD_SIZE": "2", "LOCAL_RANK": "0"}
    with ExitStack() as stack:
        processes = []
        for rank in "01":
            own = environment(**shared, RANK=rank, SUMLENS_CACHE=str(folder / f"cache-{rank}"))
            command = [sys.executable, __file__, *map(str, arguments)]
            processes.append(subprocess.Popen(command, env=own, stdout=-1, stderr=-1, text=True))
            stack.callback(processes[-1].kill)
        found = [process.communicate(timeout=240) for process in processes]
        return [(process.returncode, *streams) for process, streams in zip(processes, found, strict=True)]


def gradient_norms(patch, corpus, bert, out):
    """Of each step of each run."""
    norms, clip = [], Accelerator.clip_grad_norm_
    patch.setattr(Accelerator, "clip_grad_norm_", lambda *arguments: norms.append(clip(*arguments).item()))
    patch.setattr(torch.Tensor, "multinomial", lambda chances, _: chances.argmax(1, keepdim=True))
    for name, more in RUNS.items():
        overrides = [*BRIEF, *(setting.format(corpus=corpus, bert=bert) for setting in more)]
        list(train(plans([name], [Path(corpus)], "cpu", overrides), Path(out), make_accelerator("cpu")))
    return norms


def test_two_ranks_take_the_steps_that_one_process_does(toy_corpus, tiny_bert, tmp_path, monkeypatch):
    first, second = as_two_machines(tmp_path, "norms", toy_corpus, tiny_bert, tmp_path / "two")
    assert (first[0], second[0]) == (0, 0), first[2] + second[2]
    alone = gradient_norms(monkeypatch, toy_corpus, tiny_bert, tmp_path / "one")
    assert len(alone) == 3 * (len(RUNS) + 3)  # A parent, pre-training and the main-point head are stages too.
    assert json.loads(first[1]) == json.loads(second[1]) == pytest.approx(alone, rel=2e-3)
    for name in RUNS:
        one, two = (cards.read_card(tmp_path / out / name) for out in ("one", "two"))
        assert (one["world_size"], two["world_size"]) == (1, 2)
        assert two["validation"] == pytest.approx(one["validation"], abs=0.5)
    assert sorted(path.name for path in (tmp_path / "two").iterdir()) == sorted(RUNS)
    assert [path.name for path in (tmp_path / "cache-1").iterdir() if path.name != "encodings"] == ["corpora"]


def test_a_run_ends_with_a_dead_rank_and_then_resumes_under_torchrun_and_learns(sumlens, toy_corpus, tmp_path):
    folder = tmp_path / "runs" / "lstm-pointer"
    arguments = ["train", folder.name, "--data", toy_corpus, "--preset", "quick", "--out", folder.parent]
    arguments += [word for setting in LEARNS for word in ("--set", setting)]
    first, second = as_two_machines(tmp_path, "die", *arguments)
    assert first[0] == 1 and second == (9, "", "")
    assert not folder.exists()

    launcher = [
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    resumed = subprocess.run(
        [sys.executable, "-m", *launcher, "-m", "sumlens", *map(str, arguments)],
        env=environment(SUMLENS_CACHE=str(tmp_path / "cache-0")),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert (resumed.returncode, resumed.stdout) == (0, f"{folder}\n"), resumed.stderr
    assert [resumed.stderr.count(line) for line in ("Resuming from step 46.", "Step 46 ", "Step 92 of 92")] == [1, 0, 1]
    card = cards.read_card(folder)
    assert (card["world_size"], [scores["step"] for scores in card["history"]]) == (2, [46, 92])
    lead, learned = json.loads(sumlens("evaluate", toy_corpus, "-m", "lead", "-m", folder, "-n", 3, "--json")[1])
    assert lead["rouge1"] < 60 and learned["rouge1"] > 90


def test_a_world_without_a_launcher_is_refused(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(InputError, match="use torchrun"):
        make_accelerator("cpu")


def one_rank(patch, task, *arguments):
    second = os.environ["RANK"] == "1"
    if task == "die":
        schedule = loop._schedule
        patch.setattr(
            loop, "_schedule", lambda step, *rest: os._exit(9) if second and step == 50 else schedule(step, *rest)
        )
        return main(arguments)
    accelerator, (corpus, _, out) = make_accelerator("cpu"), map(Path, arguments)
    with pytest.raises(InputError, match="Rank 1 has other data"):
        next(train(plans(["lstm-seqlab"], [corpus / "test.jsonl" if second else corpus], "quick"), out, accelerator))
    with pytest.raises(InputError, match="holds more than a checkpoint"):  # which only rank 0 looks at
        blocked = Path(os.environ["SUMLENS_CACHE"]).with_name("blocked")
        (blocked / "lstm-seqlab" / "notes").mkdir(parents=True, exist_ok=True)
        next(train(plans(["lstm-seqlab"], [corpus], "quick"), out if second else blocked, accelerator))
    if second:
        patch.setattr(vectors, "word2vec", None)
        patch.setattr(checkpoint, "save", None)
    print(json.dumps(gradient_norms(patch, *arguments)))
    accelerator.end_training()
    return 0


if __name__ == "__main__":
    sys.exit(one_rank(pytest.MonkeyPatch(), *sys.argv[1:]))

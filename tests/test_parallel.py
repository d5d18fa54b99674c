"""batch and evaluate in several processes: this machine's workers, and a launcher's ranks on loopback."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, islice

import psutil
import pytest
import torch

import summarizers
from sumlens.parallel import sharing
from sumlens.parallel.job import Job, chunks
from sumlens.samples import samples
from summarizers.corpora.corpus import Article, read_corpus
from summarizers.models.base import Summarizer

# sumlens with workers from the first chunk on. Lead does as TRAP says at article 70, and LOG gets each process's id.
RIGGED = """
import multiprocessing, os, sys, time
from sumlens.cli import main
from sumlens.parallel import sharing
from summarizers.models.baselines import Lead

def select(self, sentences, length, select=Lead._select):
    with open(os.environ["LOG"], "a") as log:
        print(os.getpid(), file=log)
    if "Report 70 " in sentences[0].text:
        exec(os.environ.get("TRAP", ""))
    return select(self, sentences, length)

Lead._select, sharing._ALONE_SECONDS = select, 0
if __name__ == "__main__":
    multiprocessing.set_start_method(os.environ.get("START"))
    sys.exit(main())
"""
STALL = "print(flush=True); time.sleep(120)"
FAULTS = {"1 / 0": "failed with ZeroDivisionError", "os._exit(9)": "was killed"}


@pytest.fixture(autouse=True)
def _hearing_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and what the job starts would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Its chunks have 1, 2, 4, 8, 16, 32 and 32 articles, then 5."""
    chance, rows = random.Random(0), []
    for number in range(100):
        domain, sample = chance.choice(list(samples().items()))
        lines = [line for line in sample.article.splitlines() if line]
        text = "\n\n".join([f"Report {number} came in this morning.", *chance.sample(lines, 3)])
        rows.append({"id": number, "domain": domain, "article": text, "summary": sample.reference})
    rows[40]["article"] = "Мост закрыли в понедельник. Ремонт продлится до мая."
    path = tmp_path_factory.mktemp("parallel") / "corpus.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in [*rows, {"article": "", "summary": "None."}]))
    return path


@pytest.fixture
def alone(sumlens, corpus, tmp_path):
    """What one process writes, and its notices."""

    def run(*flags):
        status, _, notices = sumlens("batch", corpus, "-o", tmp_path / "alone.jsonl", "--workers", 1, *flags)
        assert status == 0
        return (tmp_path / "alone.jsonl").read_bytes(), notices

    return run


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def interrupt(sumlens, corpus, output, monkeypatch):
    """Leave an unfinished run of that many articles."""

    def run(done, *flags):
        with monkeypatch.context() as patch:
            patch.setattr("sumlens.commands.batch.staged", lambda _: signal.raise_signal(signal.SIGINT))
            assert sumlens("batch", corpus, "-o", output, "--workers", 1, *flags)[0] == 130
        lines = output.with_name(".out.jsonl.unfinished") / "lines"
        lines.write_bytes(b"".join(lines.read_bytes().splitlines(keepends=True)[:done]))

    return run


@pytest.fixture
def start(tmp_path):
    """Start Python with these arguments. Whatever it leaves running is ended with the test."""
    (tmp_path / "rigged.py").write_text(RIGGED)
    common = {"LOG": str(tmp_path / "log"), "GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "OMP_NUM_THREADS": "1"}

    @contextmanager
    def running(*arguments, **variables):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command, environment = [sys.executable, *map(str, arguments)], os.environ | common | variables
        with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **pipes) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    for child in psutil.Process(process.pid).children(recursive=True):
                        with suppress(psutil.Error):
                            child.kill()
                    process.kill()

    with ExitStack() as stack:
        yield lambda *arguments, **variables: stack.enter_context(running(*arguments, **variables))


def finish(process):
    """Its pipes close only once every process that it started has ended too."""
    out, err = process.communicate(timeout=100)
    return process.returncode, out, err


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


def torchrun():
    return "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "--master-port", free_port()


def test_chunks_grow_to_a_limit_of_articles_and_of_characters():
    def sizes(length):
        return [len(chunk) for chunk in islice(chunks(Article(n, "x" * length, (), None, "") for n in count()), 7)]

    assert sizes(10) == [1, 2, 4, 8, 16, 32, 32]
    assert sizes(90_000) == [1, 2, 3, 3, 3, 3, 3]


def _double(_models, number):
    return 2 * number


def test_workers_keep_order_and_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(sharing, "_ALONE_SECONDS", 0)
    endless = count()
    results = sharing.shared(Job(_double, [], "cpu"), endless, 2)
    assert list(islice(results, 500)) == [(number, 2 * number) for number in range(500)]
    results.close()
    assert next(endless) <= 510


def test_a_pool_that_is_closed_while_large_results_arrive_ends(start):
    script = """
from training.pool import pool_map
for _ in range(10):
    results = pool_map(bytes, [2_000_000] * 100, 2)
    next(results)
    results.close()
"""
    assert finish(start("-c", script)) == (0, "", "")


def test_batches_give_the_summaries_of_one_at_a_time(alone, corpus):
    model, articles = summarizers.load(), read_corpus(corpus, unusable=[])
    written = [json.loads(line)["summary"] for line in alone("-n", "3,news=1")[0].splitlines()]
    assert written == [model.summarize(each.text, 1 if each.domain == "News" else 3).text for each in articles]


def test_a_resumed_chunk_is_the_same_batch_as_before(sumlens, interrupt, alone, corpus, output, monkeypatch):
    expected, notices = alone("-m", "lead")
    interrupt(50, "-m", "lead")
    sizes, many = [], Summarizer.summarize_many
    monkeypatch.setattr(
        Summarizer,
        "summarize_many",
        lambda self, texts, *more, **options: sizes.append(len(texts)) or many(self, texts, *more, **options),
    )
    assert sumlens("batch", corpus, "-o", output, "-m", "lead", "--workers", 1)[2].endswith(f": 50.\n{notices}")
    assert (sizes, output.read_bytes()) == ([32, 32, 5], expected)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_write_what_one_process_does(start, alone, corpus, output, tmp_path, method):
    expected, notices = alone("-m", "lead")
    process = start("rigged.py", "batch", corpus, "-o", output, "-m", "lead", "--workers", 2, START=method)
    assert (finish(process), output.read_bytes()) == ((0, "", notices), expected)
    assert len(set((tmp_path / "log").read_text().split())) > 1


@pytest.mark.parametrize("trap", FAULTS)
def test_a_workers_fault_is_one_line(start, corpus, output, trap):
    status, _, err = finish(start("rigged.py", "batch", corpus, "-o", output, "-m", "lead", "--workers", 2, TRAP=trap))
    assert (status, err.count("\n"), output.exists()) == (1, 1, False)
    assert f"A worker {FAULTS[trap]}" in err


@pytest.mark.parametrize(("end", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_busy_workers_end_with_the_command(start, sumlens, alone, corpus, output, end, number, status):
    process = start("rigged.py", "batch", corpus, "-o", output, "-m", "lead", "--workers", 2, TRAP=STALL)
    assert process.stdout.readline()
    end(process.pid, number)
    assert finish(process) == (status, "", "")
    assert sumlens("batch", corpus, "-o", output, "-m", "lead")[2].startswith("Resumed")
    assert output.read_bytes() == alone("-m", "lead")[0]


def test_torchrun_goes_on_from_one_process_to_the_same_bytes(start, interrupt, alone, corpus, output):
    expected, notices = alone("-m", "wordcover", "-n", 2)
    interrupt(10, "-n", 2)
    process = start(*torchrun(), "-m", "sumlens", "batch", corpus, "-o", output, "-m", "wordcover", "-n", 2)
    status, _, err = finish(process)
    assert (status, output.read_bytes()) == (0, expected)
    assert err.count("Resumed an unfinished run, and kept its summaries: 10.\n" + notices) == 1


def test_accelerate_launch_prints_what_one_process_does(start, sumlens, alone, corpus, tmp_path):
    alone("-m", "lexrank")
    command = ["evaluate", corpus, "-m", "lstm-pointer", "-m", "oracle", "--predictions", tmp_path / "alone.jsonl"]
    flags = ["--multi_gpu", "--num_processes=2", "--main_process_ip=127.0.0.1", "--main_process_port", free_port()]
    status, out, _ = finish(start("-m", "accelerate.commands.launch", *flags, "rigged.py", *command, "--json"))
    assert (status, out) == sumlens(*command, "--json", "--workers", 1)[:2]
    assert len(set((tmp_path / "log").read_text().split())) == 2


@pytest.mark.parametrize("trap", FAULTS)
def test_a_ranks_fault_ends_all_with_one_line(start, sumlens, jsonl, corpus, output, trap):
    """No launcher is there to end the survivor. Without the first 10 articles, the trap is in rank 1's chunk."""
    rest = jsonl(list(map(json.loads, corpus.read_text().splitlines()[10:])))
    world = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port(), "TRAP": trap}
    command = ["batch", rest, "-o", output, "-m", "lead"]
    first, second = map(finish, [start("rigged.py", *command, RANK=n, LOCAL_RANK=n, **world) for n in "01"])
    assert (first[0], first[2].count("\n"), second[0] != 0, second[2]) == (1, 1, True, "")
    assert FAULTS[trap] in first[2]
    assert sumlens(*command)[2].startswith("Resumed")


@pytest.fixture
def as_rank(monkeypatch, sumlens):
    def run(rank, *arguments):
        for name, value in {"WORLD_SIZE": 2, "RANK": rank, "LOCAL_RANK": rank}.items():
            monkeypatch.setenv(name, str(value))
        return sumlens(*arguments)

    return run


@pytest.mark.parametrize("command", ["experiment all --data .", "app", "summarize a.txt", "batch --nonsense"])
def test_rank_0_alone_refuses_a_command(as_rank, command):
    assert as_rank(1, *command.split()) == (0, "", "")
    status, _, err = as_rank(0, *command.split())
    assert (status, err.count("\n")) == (2, 1)


def test_an_error_that_all_ranks_meet_is_printed_once(as_rank, monkeypatch):
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    store = torch.distributed.TCPStore("127.0.0.1", port, is_master=True, master_listen_fd=listener.detach())
    variables = {"TORCHELASTIC_USE_AGENT_STORE": "True", "MASTER_ADDR": store.host, "MASTER_PORT": str(port)}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    def fail(arguments):
        raise summarizers.InputError(f"No {arguments.models[0]}.")

    monkeypatch.setattr("sumlens.commands.train.run", fail)
    found = [as_rank(rank, "train", name, "--data", ".") for rank, name in [(1, "corpus"), (0, "corpus"), (0, "room")]]
    assert found == [(1, "", "sumlens: No corpus.\n"), (1, "", ""), (1, "", "sumlens: No room.\n")]


@pytest.mark.parametrize(("device", "cause"), [("cuda", "finds no CUDA GPU"), ("tpu", "Unknown device 'tpu'")])
def test_a_device_that_is_not_there_gets_one_line(sumlens, corpus, output, monkeypatch, device, cause):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for command in (["batch", "-o", output], ["evaluate", "-m", "lead"]):
        status, out, err = sumlens(*command, corpus, "--device", device)
        assert (status, out, err.count("\n"), cause in err) == (1, "", 1, True)


def test_ranks_take_the_cards_in_turn(monkeypatch):
    monkeypatch.setattr("sumlens.parallel.job.uses_gpu", lambda device: device != "cpu")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("WORLD_SIZE", "4")
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert [Job(_double, ["wordcover"], device).device for device in ("auto", "cuda", "cpu")] == ["cuda:1"] * 2 + [
        "cpu"
    ]

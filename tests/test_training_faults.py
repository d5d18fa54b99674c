"""A run loses nothing to a folder that can't be written, a cache that was cut short, or a full disk."""

import errno
import os
from pathlib import Path

import numpy as np
import pytest

from summarizers import InputError
from training import loop, run
from training.data import vectors
from training.data.dataset import Corpus, TrainingData
from training.data.shards import Shard
from training.plan import plans


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUMLENS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_unwritable_folder_is_refused_before_any_work(toy_corpus, tmp_path, cache, monkeypatch):
    def refuse(**_):  # Permissions don't bind the superuser, whom the tests may run as.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(run, "TemporaryFile", refuse)
    with pytest.raises(InputError, match=r"Cannot write in .*out: Permission denied"):
        next(run.train(plans(["lstm-seqlab"], [toy_corpus], "quick"), tmp_path / "out", run.make_accelerator("cpu")))
    assert not cache.exists()


@pytest.mark.parametrize("name", ["examples.jsonl", "rows.bin", "index.json"])
@pytest.mark.parametrize("share", [0, 0.5, 0.99, None])
def test_a_prepared_corpus_that_was_cut_short_is_made_again(jsonl, cache, name, share):
    path = jsonl([{"article": f"Story {number} began. It ended.", "summary": "It began."} for number in range(4)])
    wanted = [Shard(path)[row] for row in range(4)]
    (file,) = cache.glob(f"corpora/*/{name}")
    file.unlink() if share is None else os.truncate(file, int(share * file.stat().st_size))
    shard = Shard(path)
    assert [shard[row] for row in shard.usable()] == wanted


@pytest.mark.parametrize("size", [0, 50, 200])
def test_word_vectors_that_were_cut_short_are_made_again(toy_corpus, cache, size):
    data = TrainingData([Corpus.at(toy_corpus)], 10, 1)
    vocabulary = vectors.count_vocabulary(data, 50)
    wanted = vectors.word2vec(data, vocabulary, 8, 1)
    os.truncate(next(cache.glob("word2vec/*.npy")), size)
    np.testing.assert_array_equal(vectors.word2vec(data, vocabulary, 8, 1), wanted)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
def test_a_full_disk_is_named_and_the_last_state_is_kept(tmp_path, monkeypatch):
    loop.save(tmp_path / "run.pt", {}, loop.Progress(step=7))
    write_bytes = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda _, content: write_bytes(Path("/dev/full"), content))
    with pytest.raises(OSError, match="No space left") as raised:
        loop.save(tmp_path / "run.pt", {}, loop.Progress(step=8))
    assert raised.value.filename == str(tmp_path / "run.pt")
    assert loop.resume(tmp_path / "run.pt", {}).step == 7

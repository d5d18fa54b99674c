"""Preparing corpora of any size."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from training.data import examples, shards, vectors
from training.data.dataset import Corpus, TrainingData
from training.data.examples import Example
from training.data.shards import Shard


def stories(count, word="Story"):
    return [{"article": f"{word} {number} began. It ended.", "summary": f"{word} {number}."} for number in range(count)]


@pytest.mark.parametrize("limit", [None, 60])
def test_workers_prepare_what_one_process_does(jsonl, tmp_path, monkeypatch, limit):
    rows = stories(90)
    rows[40]["article"] = "By Ada Quill"
    path, found = jsonl(rows), []
    monkeypatch.setattr(examples, "_ALONE", 3)
    for workers in "02":
        monkeypatch.setenv("SUMLENS_WORKERS", workers)
        monkeypatch.setenv("SUMLENS_CACHE", str(tmp_path / workers))
        shard = Shard(path, limit=limit)
        found.append(([shard[row] for row in shard.usable()], shard.unusable))
    assert found[0] == found[1]
    assert [int(example.reference[0][1]) for example in found[1][0]] == [*range(40), *range(41, 90)][:limit]
    assert len(found[1][1]) == 1


def test_those_that_share_a_cache_prepare_a_file_once(jsonl, monkeypatch):
    path, calls, preprocess = jsonl(stories(50, "Shared")), [], shards._preprocess
    monkeypatch.setattr(shards, "_preprocess", lambda *arguments: calls.append(preprocess(*arguments)))
    with ThreadPoolExecutor(2) as pool:
        assert [len(shard.usable()) for shard in pool.map(Shard, [path, path])] == [50, 50]
    assert len(calls) == 1


def test_the_data_holds_a_few_bytes_an_article_and_no_text(jsonl, tmp_path):
    def held(count):
        for split in ("train", "valid"):
            jsonl(stories(count), f"{split}.jsonl")
        TrainingData([Corpus.at(tmp_path)], None, None)  # prepares the file, and fills the caches of words
        tracemalloc.start()
        try:
            data = TrainingData([Corpus.at(tmp_path)], None, None)
            assert len(data) == len(data.validation) == count
            return tracemalloc.get_traced_memory()[0]
        finally:
            tracemalloc.stop()

    assert held(1100) - held(100) < 40 * 1000


def test_common_words_survive_when_rare_ones_must_be_forgotten(monkeypatch):
    data = [Example([["the", "the", "rare" + "x" * n, "late" if n > 80 else "early"]], [], [], []) for n in range(200)]
    exact = vectors.count_vocabulary(data, 15).tokens
    monkeypatch.setattr(vectors, "_MOST_TOKENS", 0)
    assert vectors.count_vocabulary(data, 15).tokens == exact
    assert exact[-3:] == ("the", "late", "early")

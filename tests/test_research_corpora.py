"""The papers' corpora, on small made-up files in their formats."""

import gzip
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pyarrow
import pyarrow.parquet
import pytest

from summarizers import InputError
from summarizers.corpora.corpus import Columns, read_corpus
from summarizers.corpora.formats.hub import hub_splits
from training import cache
from training.data import shards
from training.data.dataset import Corpus, TrainingData

SIZES = {"train": 4, "valid": 2, "test": 3}


def story(split, number):
    return f"The {split} dam broke on day {number}. Roads shut.", "A dam broke\nRoads shut"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def hub_copy(folder, inner="3.0.0"):
    (folder / inner).mkdir()
    for split, size in SIZES.items():
        rows = [dict(zip(("article", "highlights"), story(split, n), strict=True)) for n in range(size)]
        for part, half in enumerate([rows[:1], rows[1:]]):
            name = f"{split.replace('valid', 'validation')}-0000{part}-of-00002.parquet"
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(half), folder / inner / name)


def stories(folder):
    for split, size in SIZES.items():
        urls = [f"http://example.com/{split}/{number}" for number in range(size)]
        write(folder / "url_lists" / f"all_{split.replace('valid', 'val')}.txt", "\n".join(urls) + "\n")
        for number, url in enumerate(urls):
            text, highlights = story(split, number)
            name = f"{'dailymail' if number else 'cnn'}/stories/{hashlib.sha1(url.encode()).hexdigest()}.story"
            write(folder / name, "\n\n@highlight\n\n".join([text, *highlights.splitlines()]))


def newsroom(folder):
    urls = ["http://www.example.com/a", "https://web.archive.org/web/2016id_/http://blogs.example.co.uk:80/b"] * 2
    for split, size in SIZES.items():
        rows = [dict(zip(("text", "summary", "url"), (*story(split, n), urls[n]), strict=True)) for n in range(size)]
        content = "".join(json.dumps(row) + "\n" for row in rows).encode()
        (folder / f"{split.replace('valid', 'dev')}.jsonl.gz").write_bytes(gzip.compress(content))


@pytest.fixture
def duc(tmp_path):
    for topic in ("D0701A", "D0702A", "D0703B"):
        folder = tmp_path / "duc2007_testdocs" / "main" / topic
        head = "<DOC>\n<DOCNO> X </DOCNO>\n<BODY>\n<HEADLINE>\nFlood\n</HEADLINE>\n<TEXT>\n"
        write(
            folder / "APW19990101.0001", f"{head}<P>\nThe dam\nbroke.\n</P>\n<P>\nQ&AMP;A ended.\n</P>\n</TEXT></DOC>"
        )
        write(
            folder / "NYT19990102.0001",
            f"{head}\t   &UR; Roads\nshut. &QL;\n\t   Cats slept.&LR;\n</TEXT>\n</BODY>\n</DOC>\n",
        )
        for author, text in zip(
            "ABCD", ["The dam broke.", "The dam held firm.", "Dogs ran.", "Birds sang."], strict=True
        ):
            write(tmp_path / "mainEval/ROUGE/models" / f"{topic[:5]}.M.250.{topic[5]}.{author}", f"{text}\n")
            write(tmp_path / "mainEval/manual/models" / f"{topic[:5]}.M.250.{topic[5]}.{author}", "A second copy.")
        write(tmp_path / "mainEval/ROUGE/peers" / f"{topic[:5]}.M.250.{topic[5]}.1", "A system's summary.")
    return tmp_path


@pytest.mark.parametrize("make", [hub_copy, stories, newsroom])
def test_each_command_gets_its_split(sumlens, tmp_path, make):
    make(tmp_path)
    expected = {split: [story(split, number) for number in range(size)] for split, size in SIZES.items()}
    assert sorted((article.text, *article.references) for article in read_corpus(tmp_path)) == expected["test"]
    data = TrainingData([Corpus.at(tmp_path)], None, None)
    assert [example.sentences[0][1] for example in data] == ["train"] * 4
    assert sorted((article.text, *article.references) for article in data.validation) == expected["valid"]
    assert sumlens("batch", tmp_path, "-o", tmp_path / "out.jsonl", "-m", "lead") == (0, "", "")
    (row,) = json.loads(sumlens("evaluate", tmp_path, "--predictions", tmp_path / "out.jsonl", "--json")[1])
    assert row["articles"] == 3


@pytest.mark.parametrize(
    ("make", "domains"),
    [(stories, ["cnn", "dailymail", "dailymail"]), (newsroom, ["example.co.uk", "example.com", "example.com"])],
)
def test_the_publisher_is_the_domain(tmp_path, make, domains):
    make(tmp_path)
    assert sorted(article.domain for article in read_corpus(tmp_path)) == domains


def test_the_newest_version_of_a_hub_copy_is_read(tmp_path):
    hub_copy(tmp_path, "1.0.0")
    hub_copy(tmp_path)
    assert {path.parent.name for path in Corpus.at(tmp_path).train} == {"3.0.0"}


def test_a_split_in_two_formats_is_refused(jsonl, tmp_path):
    jsonl([], "test.jsonl")
    write(tmp_path / "test.csv", "")
    with pytest.raises(InputError, match=r"both test\.csv and test\.jsonl"):
        read_corpus(tmp_path)


def test_stories_without_lists_are_one_corpus_with_a_notice(tmp_path, caplog):
    stories(tmp_path)
    assert len(list(read_corpus(tmp_path / "dailymail"))) == 6
    assert "the official splits need url_lists" in caplog.text
    data = TrainingData([Corpus.at(tmp_path / "dailymail" / "stories")], None, None)
    assert (len(data), len(data.validation)) == (5, 1)


def test_a_missing_story_is_listed_and_changes_the_hash(tmp_path):
    stories(tmp_path)
    listed, unusable = tmp_path / "url_lists" / "all_test.txt", []
    before = cache.file_hash(listed)
    Path(next(article.where for article in read_corpus(listed) if "day 1" in article.text)).unlink()
    assert len(list(read_corpus(tmp_path, unusable=unusable))) == 2
    assert unusable == [f"{listed}, line 2: there is no .story file for this URL."]
    assert cache.file_hash(listed) != before


def test_a_duc_topic_is_one_article_with_four_references(duc):
    first, *others = read_corpus(duc)
    assert (first.id, first.text) == ("D0701A", "The dam broke.\n\nQ&A ended.\n\nRoads shut.\n\nCats slept.")
    assert first.references == ("The dam broke.", "The dam held firm.", "Dogs ran.", "Birds sang.")
    assert len(TrainingData([Corpus.at(duc)], None, None)) == len(others) == 2


def test_duc_recall(sumlens, duc):
    out = sumlens("evaluate", duc, "-m", "lead", "-n", 1, "--bytes", 75, "--references", "mean", "--json")[1]
    assert json.loads(out)[0]["rouge1"] == (100 + 50 + 0 + 0) / 4


def test_duc_without_references_can_be_summarized_but_not_scored(duc):
    assert len(list(read_corpus(duc / "duc2007_testdocs", need_references=False))) == 3
    with pytest.raises(InputError, match=r"no reference such as D0701\.M\.250"):
        list(read_corpus(duc / "duc2007_testdocs"))


def test_the_datasets_library_on_a_local_folder(tmp_path):
    pytest.importorskip("datasets")
    (tmp_path / "copy").mkdir()
    hub_copy(tmp_path / "copy", "data")
    code = """
import datasets, pathlib
from summarizers.corpora.corpus import read_corpus
from training.data.dataset import Corpus, TrainingData
datasets.load_dataset("./copy").save_to_disk("saved")
for path in map(pathlib.Path, ["hf:./copy", "saved"]):
    data = TrainingData([Corpus.at(path)], None, None)
    print(len(data), len(data.validation), len(list(read_corpus(path))))
"""
    settings = {"HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1", "PYTHONPATH": str(Path(__file__).parents[1])}
    out = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | settings, text=True)
    assert out == "4 2 3\n4 2 3\n"


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("cnn_dailymail", "abisee/cnn_dailymail 3.0.0"),
        ("hf:abisee/cnn_dailymail:1.0.0", "abisee/cnn_dailymail 1.0.0"),
        ("hf:owner/name", "owner/name None"),
    ],
)
def test_a_hub_name_and_a_failure_to_load_it(sumlens, monkeypatch, name, asked):
    def load_dataset(repository, config):
        raise ConnectionError(f"{repository} {config}\nand much more")

    monkeypatch.setitem(sys.modules, "datasets", SimpleNamespace(load_dataset=load_dataset))
    status, _, err = sumlens("evaluate", name)
    assert status == 1
    assert err.endswith(f"with the datasets library: {asked}\n")


def test_the_datasets_library_is_asked_for(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(InputError, match="pip install datasets"):
        hub_splits("cnn_dailymail")


def test_training_lists_unusable_rows_from_the_cache_too(jsonl, caplog):
    path = jsonl([{}, *({"article": f"Story {number}.", "summary": "Story."} for number in range(3))])
    for _ in range(2):
        caplog.clear()
        data = TrainingData([Corpus.at(path)], None, None)
        assert "Left out 1 row" in caplog.text
        assert [article.text for article in data.validation] == ["Story 0."]
        assert [example.sentences[0][1] for example in data] == ["1", "2"]


def test_named_columns_have_a_cache_of_their_own(jsonl):
    path = jsonl([{"article": "Rain fell.", "summary": "Rain.", "title": "Wet."}] * 2)
    usual, named = (
        TrainingData([Corpus.at(path, columns)], None, None) for columns in (Columns(), Columns(None, "title"))
    )
    assert (usual[0].reference, named[0].reference) == ([["rain"]], [["wet"]])
    assert named.identity != usual.identity == [(hashlib.sha256(path.read_bytes()).hexdigest(), 1, 1)]


def test_a_limit_prepares_only_part_of_a_file_and_does_not_pass_for_the_whole(jsonl):
    path = jsonl([{"article": f"Tale {number}.", "summary": "Tale."} for number in range(5)])
    assert [len(shards.Shard(path, limit=limit).usable()) for limit in (2, None, 3)] == [2, 5, 5]

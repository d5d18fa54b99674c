import io
import json
import socket
import subprocess
import sys

import pytest

import summarizers

ROW = {"id": 1, "domain": "cnn", "article": "Rain fell. Roads shut.", "summary": "Rain fell."}


def test_summarize_uses_the_default_model(sumlens, tmp_path, news):
    (tmp_path / "a.txt").write_text(news, encoding="utf-8")
    assert sumlens("summarize", tmp_path / "a.txt") == (0, summarizers.load().summarize(news).text + "\n", "")


def test_json_offsets_count_characters(sumlens, monkeypatch):
    text = "Café owners 🎉 cheered as the long wait\r\nended at last. Queues formed.\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-8-sig"))))
    _, out, err = sumlens("summarize", "-", "-m", "lead", "-n", 5, "--json")
    result = json.loads(out)
    assert result["summary"] == "Café owners 🎉 cheered as the long wait ended at last.\nQueues formed."
    assert [text[one["start"] : one["end"]] for one in result["sentences"]] == [
        one["text"] for one in result["sentences"]
    ]
    assert (result["model"], result["indices"]) == ("lead", [0, 1])
    assert result["notices"] == err.splitlines() == ["Asked for 5 sentences; the text has 2."]


def test_models(sumlens):
    assert [row["name"] for row in json.loads(sumlens("models", "--json")[1])] == summarizers.available()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("summarize empty.txt", "empty"),
        ("summarize nowhere.txt", "nowhere.txt: No such file"),
        ("summarize latin.txt", "not UTF-8"),
        ("summarize a.txt -m bart", "Unknown model 'bart'"),
        ("summarize a.txt -m .", "checkpoint.json"),
        ("summarize a.txt -m oracle", "--reference"),
        ("summarize a.txt -n 0", "at least 1"),
        ("summarize a.txt -n 1 --words 9", "not allowed with"),
        ("evaluate nowhere.jsonl", "nowhere.jsonl"),
        ("evaluate bad.jsonl -m lead", "bad.jsonl, line 1"),
        ("evaluate corpus.jsonl -n mail=2", "domain 'cnn'"),
        ("evaluate corpus.jsonl -n two", "'two'"),
        ("evaluate corpus.jsonl --predictions other.jsonl", "no summary for id 1"),
        ("evaluate corpus.jsonl --article-column body", 'no "body" column'),
        ("batch corpus.jsonl -o other.jsonl", "not what batch writes"),
        ("batch corpus.jsonl -o corpus.jsonl", "the corpus itself"),
        ("train lead --data corpus.jsonl", "Cannot train 'lead'"),
        ("train all --data nowhere", "No such file or folder"),
        ("train deepchannel --data bad.jsonl", "bad.jsonl, line 1"),
        ("train deepchannel --data corpus.jsonl", "too small"),
        ("train deepchannel --data corpus.jsonl --set epoch=2", "did you mean epochs"),
        ("train deepchannel --data corpus.jsonl --set batch_size=0", "at least 1"),
        ("train wordcover --data corpus.jsonl --set vocabulary_size=5", "at least 20"),
        ("train deepchannel --data corpus.jsonl --device tpu", "Unknown device"),
        ("train lstm-seqlab-glove --data corpus.jsonl", "glove=FILE"),
        ("app --checkpoints nowhere", "No checkpoint"),
    ],
)
def test_bad_input_gets_one_line(sumlens, jsonl, tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    for name, content in {"empty.txt": b" \n", "a.txt": b"Rain fell.", "latin.txt": b"caf\x81"}.items():
        (tmp_path / name).write_bytes(content)
    for name, rows in {
        "corpus.jsonl": [ROW],
        "bad.jsonl": [ROW | {"article": ""}],
        "other.jsonl": [ROW | {"id": 2}],
    }.items():
        jsonl(rows, name)
    status, out, err = sumlens(*command.split())
    assert status != 0
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_port_in_use_gets_one_line(sumlens):
    with socket.create_server(("localhost", 0)) as taken:
        status, _, err = sumlens("app", "--port", taken.getsockname()[1])
    assert (status, err.count("\n")) == (1, 1)
    assert "another --port" in err


def test_help_imports_nothing_heavy():
    code = "import sumlens.cli, sys; sumlens.cli._parser(); print({'numpy', 'summarizers', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_library_imports_neither_front_end_nor_training():
    code = "import summarizers, sys; summarizers.load(); print({'streamlit', 'sumlens', 'training'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_output_is_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "sumlens", "summarize", "-", "-m", "lead"]
    assert subprocess.check_output(command, input="Łódź voted.".encode()).decode().strip() == "Łódź voted."


def test_a_corpus_that_is_not_english_gets_a_notice(sumlens, jsonl, tmp_path):
    russian = {"article": "Мост закрыли в понедельник. Ремонт продлится до мая.", "summary": "Мост закрыли."}
    path = jsonl([russian, {"article": "The bridge was closed on Monday.", "summary": "The bridge was closed."}])
    for command in (["evaluate"], ["batch", "-o", tmp_path / "out.jsonl"]):
        status, _, errors = sumlens(*command, path, "-m", "lead")
        assert status == 0
        assert "don't look like English: 1." in errors


def test_summarize_blocks_trigrams_when_asked(sumlens, tmp_path):
    (tmp_path / "a.txt").write_text("The old bridge shut today. Nobody crossed the old bridge. Buses use a ford.")
    _, out, _ = sumlens("summarize", tmp_path / "a.txt", "-m", "lead", "-n", 2, "--block-trigrams")
    assert out == "The old bridge shut today.\nBuses use a ford.\n"

"""The light install."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import summarizers

ROOT = Path(__file__).parents[1]


def test_it_asks_for_the_same_versions_as_the_full_install():
    full, skinny = (tomllib.loads((ROOT / at / "pyproject.toml").read_text())["project"] for at in (".", "skinny"))
    extras = [each for extra in skinny["optional-dependencies"].values() for each in extra]
    assert {*skinny["dependencies"], *extras} < set(full["dependencies"])
    assert all(skinny[key] == full[key] for key in ("version", "requires-python", "scripts"))


def test_a_missing_library_is_named_to_a_program_too(monkeypatch):
    monkeypatch.delitem(sys.modules, "summarizers.checkpoint", raising=False)
    monkeypatch.setitem(sys.modules, "safetensors.torch", None)
    with pytest.raises(ModuleNotFoundError):  # Every install has safetensors, so there is no remedy to name.
        summarizers.load("lstm-seqlab")
    monkeypatch.delitem(sys.modules, "safetensors.torch")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(summarizers.InputError, match="lstm-seqlab, which runs on PyTorch, needs the full sumlens"):
        summarizers.load("lstm-seqlab")


@pytest.mark.skipif(not os.environ.get("SUMLENS_REQUIRE_INDEX"), reason="it downloads packages")
def test_a_real_install_is_light_summarizes_and_says_what_it_lacks(tmp_path, news, jsonl, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", ROOT / "skinny"], check=True)
    assert sum(path.stat().st_size for path in (tmp_path / "env/lib").rglob("*") if path.is_file()) < 300e6

    def sumlens(*arguments):
        command = [tmp_path / "env/bin/sumlens", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=news, capture_output=True, encoding="utf-8")

    for name in ("wordcover", "lexrank"):
        assert sumlens("summarize", "-", "-m", name).stdout == summarizers.load(name).summarize(news).text + "\n"
    assert sumlens("batch", jsonl([{"article": news}]), "-o", "out.jsonl").stderr == ""
    assert json.loads((tmp_path / "out.jsonl").read_text())["summary"] == summarizers.load().summarize(news).text

    for arguments, remedy in {
        ("summarize", ROOT / "tests/cases/files/drop-cap.pdf"): "skinny[pdf]",
        ("summarize", "-", "-m", "deepchannel"): "the full sumlens",
        ("train", "wordcover", "--data", "corpus.jsonl"): "the full sumlens",
        ("app",): "the full sumlens",
    }.items():
        (line,) = sumlens(*arguments).stderr.splitlines()
        assert remedy in line

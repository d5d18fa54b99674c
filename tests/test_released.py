"""The promises to users: what was stored with a release still opens, and programs written against it still run.

The files in released/ were written by commit fbff347, and stay as they are. Its wordcover is tiny and untrained.
"""

import json
import shlex
from dataclasses import asdict
from pathlib import Path

import pytest

import summarizers
from sumlens import cli
from summarizers.evaluation.results import read_results

RELEASED = Path(__file__).parent / "released"
STORED = json.loads((RELEASED / "scores.json").read_bytes())
TEXT = STORED["text"]


def test_a_checkpoint_of_format_1_and_text_1_scores_as_it_did():
    summary = summarizers.load(RELEASED / "wordcover").summarize(TEXT, 2)
    assert summary.scores == pytest.approx(STORED["scores"], abs=1e-4)
    assert (len(summary.indices), summary.main_point) == (2, None)


def test_results_of_format_1_open_whole():
    stored = json.loads((RELEASED / "results" / "repetition.json").read_bytes())
    assert {"format_version": 1} | asdict(read_results("repetition", RELEASED / "results")) == stored | {"recipes": {}}


@pytest.mark.parametrize(
    "command",
    [
        "app --port 9000 --host localhost --checkpoints runs",
        "models --json",
        "summarize - -m lead -n 2 --reference r.txt --json --keep-boilerplate --block-trigrams",
        "summarize a.txt --words 60",
        "batch c.csv -o o.jsonl -m lead -n 2 --device cpu --workers 2 --keep-boilerplate --block-trigrams",
        "evaluate c.csv -m lead -m lexrank --predictions p.jsonl -n 2 --limit 5 --device auto --workers 1 --json",
        "train all --data a --data b --preset quick --device cuda --out runs --set seed=1",
        "experiment main seeds --data a --preset paper --device cpu --out runs --set seed=1",
    ],
)
def test_the_released_commands_and_flags_are_accepted(command):
    words = shlex.split(command)
    assert cli._parser().parse_args(words).command == words[0]


def test_the_released_json_keys_remain(sumlens, tmp_path):
    (tmp_path / "article.txt").write_text(TEXT)
    found = json.loads(sumlens("summarize", tmp_path / "article.txt", "-m", "lead", "--json")[1])
    assert found.keys() >= {"model", "summary", "indices", "notices", "sentences"}
    assert found["sentences"][0].keys() >= {"text", "start", "end", "score", "skipped"}


def test_a_program_written_against_the_release_runs():
    assert issubclass(summarizers.InputError, ValueError) and "wordcover" in summarizers.available()
    model = summarizers.load("wordcover", device="cpu")
    summary = model.summarize(TEXT, sentences=2, skip_boilerplate=False, block_trigrams=True, readable=False)
    picks = [summary.document.sentences[index] for index in summary.indices]
    assert isinstance(summary, summarizers.Summary) and model.chooses_length
    assert summary.text.splitlines() == [TEXT[one.start : one.end] for one in picks] == [one.text for one in picks]
    assert (len(summary.scores), dict(summary.skipped), summary.notices, summary.stop_chances) == (5, {}, [], [])
    assert list(summary.sets[0].indices) == summary.indices and summary.sets[0].score == summary.steps[-1].score
    assert TEXT[summary.words[1].start : summary.words[1].end] == "council" and 0 < summary.words[1].chance < 1
    assert len(summary.key_words()) == 2
    assert [len(one.indices) for one in model.summarize_many([TEXT, TEXT], sentences=[1, 3])] == [1, 3]

    step = summarizers.load("transformer-pointer").summarize(TEXT, words=20, alpha=1.0, beta=0.5).steps[0]
    assert step.index in step.candidates and step.glimpse
    assert summarizers.load("oracle").summarize(TEXT, reference="Fares will stay the same.").indices == [2]

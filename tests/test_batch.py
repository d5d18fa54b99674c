import json
import subprocess
import sys

import pytest

from sumlens.journal import journal
from summarizers.files import staged
from summarizers.models.baselines import Lead

ROWS = [{"id": number, "article": f"Rain fell on day {number}. Roads shut."} for number in range(6)]

# It says when it has reached the fourth article, and waits there to be killed.
STALLING_BATCH = """
import sys, time
from sumlens.cli import main
from summarizers.models.baselines import Lead

def select(self, sentences, length, select=Lead._select):
    if "day 3" in sentences[0].text:
        print(flush=True)
        time.sleep(60)
    return select(self, sentences, length)

Lead._select = select
main(sys.argv[1:])
"""
STALLING_WRITER = """
import pathlib, sys, time
from summarizers.files import staged

def stall(*_):
    print(flush=True)
    time.sleep(60)

pathlib.Path.replace = stall  # the old folder has been moved aside by then
with staged(pathlib.Path(sys.argv[1])) as draft:
    draft.mkdir()
"""


def kill_when_stalled(code, *arguments):
    with subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
        finally:
            process.kill()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def summaries(path):
    return [json.loads(line)["summary"] for line in path.read_text().splitlines()]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def batch(sumlens, jsonl, output):
    return lambda *flags, rows=ROWS: sumlens("batch", jsonl(rows), "-o", output, "-m", "lead", *flags)


@pytest.fixture
def interrupted(batch, monkeypatch, tmp_path):
    """The file of finished lines, after a run that was stopped at its fourth article."""

    def select(self, sentences, length, select=Lead._select):
        if "day 3" in sentences[0].text:
            raise KeyboardInterrupt
        return select(self, sentences, length)

    with monkeypatch.context() as patch:
        patch.setattr(Lead, "_select", select)
        assert batch("--workers", 1)[0] == 130
    return tmp_path / ".out.jsonl.unfinished" / "lines"


def test_a_killed_batch_keeps_the_earlier_output_and_resumes(batch, jsonl, output, tmp_path):
    batch("-n", 1)
    earlier = output.read_bytes()
    kill_when_stalled(STALLING_BATCH, "batch", jsonl(ROWS), "-o", output, "-m", "lead", "--workers", 1)
    assert output.read_bytes() == earlier
    assert batch() == (0, "", "Resumed an unfinished run, and kept its summaries: 3.\n")
    assert summaries(output) == [f"Rain fell on day {number}.\nRoads shut." for number in range(6)]
    assert names(tmp_path) == ["corpus.jsonl", "out.jsonl"]


def test_a_torn_line_is_made_again(batch, interrupted, output):
    assert not output.exists()
    interrupted.write_bytes(interrupted.read_bytes()[:-1])
    assert batch()[2].endswith(": 2.\n")
    assert len(summaries(output)) == 6


@pytest.mark.parametrize(
    "flags",
    [("-n", 1), ("-m", "lexrank"), ("--keep-boilerplate",), ("--block-trigrams",), ("--words", 9), ("--query", "rain")],
)
def test_other_settings_start_afresh(batch, interrupted, flags):
    assert batch(*flags) == (0, "", "")
    assert not interrupted.parent.exists()


@pytest.mark.parametrize("rows", [ROWS[:2], [ROWS[0], ROWS[1] | {"article": "Sun shone."}, ROWS[2]]])
def test_a_changed_corpus_keeps_nothing_stale(batch, interrupted, output, rows):
    batch(rows=rows)
    assert summaries(output) == [row["article"].replace(". ", ".\n") for row in rows]


@pytest.mark.parametrize(
    "content", [b"My notes.\n", b"\xff\x00", b'{"id": 1, "summary": "From another system."}\n', b'{"article": "x"}\n']
)
def test_a_file_that_batch_did_not_write_is_left_alone(batch, output, content):
    output.write_bytes(content)
    status, _, err = batch()
    assert (status, output.read_bytes()) == (1, content)
    assert "not what batch writes" in err


def test_a_failed_batch_leaves_the_earlier_output(batch, output, tmp_path):
    batch()
    assert batch(rows=[{}])[0] == 1
    assert len(summaries(output)) == 6
    assert names(tmp_path) == ["corpus.jsonl", "out.jsonl"]


def test_two_runs_cannot_share_an_output(batch, output):
    with journal(output):
        assert "Another run is writing" in batch()[2]


def test_batch_lists_what_it_left_out(batch, output):
    status, _, err = batch(rows=[{"article": ""}, {"article": "Rain fell."}])
    assert (status, json.loads(output.read_text())["id"]) == (0, 2)
    assert 'line 1: "article" is empty.' in err


def test_the_next_writer_clears_up_after_a_killed_one(tmp_path):
    target = tmp_path / "model"
    target.mkdir()
    (target / "weights").write_text("old")
    kill_when_stalled(STALLING_WRITER, target)
    assert not target.exists()
    with pytest.raises(ZeroDivisionError), staged(target):
        raise ZeroDivisionError
    assert (names(tmp_path), (target / "weights").read_text()) == (["model"], "old")


def test_a_live_draft_is_not_cleared_up(tmp_path):
    with staged(tmp_path / "a") as first:
        first.write_text("first")
        with staged(tmp_path / "a") as second:
            second.write_text("second")
    assert (names(tmp_path), (tmp_path / "a").read_text()) == (["a"], "first")


@pytest.fixture
def folder(tmp_path):
    files = {
        "testimony.txt": "Rain fell all night. The roads were shut.",
        "sub/page.html": "<p>Frost ruined the apples. Prices will rise.</p>",
        "broken.pdf": "Not a PDF.",
        "marks.md": "?!",
        "old.doc": "Too old.",
        "photo.png": "",
        ".hidden.txt": "Never read.",
    }
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    return tmp_path / "in"


def written(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_folder_gives_a_summary_for_each_file_and_lists_those_it_cannot_read(sumlens, folder, output):
    status, _, errors = sumlens("batch", folder, "-o", output, "-m", "lead", "--words", 5)
    assert status == 0
    assert written(output) == [
        {"id": "sub/page.html", "summary": "Frost ruined the apples.", "indices": [0]},
        {"id": "testimony.txt", "summary": "Rain fell all night.", "indices": [0]},
    ]
    assert "passed over: 1.\nLeft out 3 files" in errors
    assert all(cause in errors for cause in ("broken.pdf is damaged", "marks.md has no words", "old.doc is a .doc"))


def test_a_query_says_which_articles_match_and_its_output_can_be_replaced(sumlens, folder, output):
    for _ in range(2):
        assert sumlens("batch", folder, "-o", output, "-m", "lead", "--ratio", 0.5, "--query", "Which roads?")[0] == 0
    assert [(row["matched"], row["summary"]) for row in written(output)] == [
        (False, "Frost ruined the apples."),
        (True, "The roads were shut."),
    ]


@pytest.mark.parametrize("name", ["test.jsonl", "test.txt"])
def test_a_folder_that_is_a_corpus_stays_one(sumlens, folder, output, name):
    (folder / "testimony.txt").unlink()
    (folder / name).write_text(json.dumps(ROWS[1]))
    assert sumlens("batch", folder, "-o", output, "-m", "lead") == (0, "", "")
    assert [row["id"] for row in written(output)] == [1]


def test_a_folder_with_nothing_to_read_gets_one_line(sumlens, folder, output):
    (folder / "sub" / "page.html").write_text("")
    assert "no file that can be read" in sumlens("batch", folder / "sub", "-o", output, "-m", "lead")[2]
    (folder / "sub" / "page.html").unlink()
    assert "no article file" in sumlens("batch", folder / "sub", "-o", output, "-m", "lead")[2]
    assert "corpus itself" in sumlens("batch", folder, "-o", folder / "testimony.txt", "-m", "lead")[2]
    assert not output.exists()


def test_a_killed_batch_of_files_resumes(sumlens, tmp_path, output):
    for row in ROWS:
        (tmp_path / f"{row['id']}.txt").write_text(row["article"])
    command = "batch", tmp_path, "-o", output, "-m", "lead", "--workers", 1
    kill_when_stalled(STALLING_BATCH, *command)
    assert sumlens(*command) == (0, "", "Resumed an unfinished run, and kept its summaries: 3.\n")
    assert [row["id"] for row in written(output)] == [f"{number}.txt" for number in range(6)]

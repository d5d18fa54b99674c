"""The docs follow the results files, and those follow the checkpoints and the text path."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.doc_tables import PAGES, TABLES, rewritten
from sumlens.samples import samples
from summarizers import InputError, registry
from summarizers.evaluation.results import read_results
from summarizers.text.document import TEXT_VERSION, Document
from training.cache import text_hash
from training.experiments import lab, speed, trials
from training.experiments.catalogue import EXPERIMENTS, run_experiment
from training.experiments.lab import Lab
from training.experiments.update import changed_models, updated

CASES = Path(__file__).parent / "cases"
# When the text path's output changes, raise TEXT_VERSION and add its hash here. Never change an earlier one.
TEXT_HASHES = {2: "056b6e7dd5b2d880"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_tables_agree_with_the_results_files(page):
    text = page.read_text(encoding="utf-8")
    assert rewritten(text) == text, "Run make results."


def test_every_table_is_shown_and_an_edited_figure_is_noticed():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert set(re.findall(r"<!-- table: (\S+) -->", text)) == set(TABLES)
    edited = re.sub(r"(<!-- table: cnndm -->.*?\| )\d\d\.\d\d", r"\g<1>99.99", text, count=1, flags=re.DOTALL)
    assert edited != text and rewritten(edited) == text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_text_path_changes_only_with_its_version():
    texts = [sample.article for sample in samples().values()]
    texts += [(CASES / "web-page-paste.txt").read_text(encoding="utf-8")]
    for name in ("sentences", "reports"):
        rows = map(json.loads, (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
        texts += [row["text"] for row in rows]
    read = [
        (one.title, sorted(one.skipped().items()), [(each.start, each.end, each.tokens) for each in one.sentences])
        for one in map(Document.from_text, texts)
    ]
    assert text_hash(json.dumps(read))[:16] == TEXT_HASHES[TEXT_VERSION]


@pytest.mark.parametrize("name", [name for name, experiment in EXPERIMENTS.items() if experiment.trains])
def test_a_training_experiment_is_out_of_date_once_a_preset_changes(name, monkeypatch):
    results = read_results(name)
    model = next(model for model in results.recipes if model not in changed_models(results))
    recipe = trials.recipe_for(model)
    faster = replace(recipe, presets={"cpu": recipe.presets["cpu"] | {"learning_rate": 0.5}})
    monkeypatch.setattr(trials, "recipe_for", lambda _: faster)
    assert model in changed_models(results)


@pytest.fixture
def shipped(tmp_path, data, monkeypatch):
    """A folder of three shipped models, of which the first two are compared in a pair."""
    names = ["lstm-pointer", "lstm-pointer-rl", "lstm-seqlab"]
    for name in names:
        shutil.copytree(registry.SHIPPED / name, tmp_path / "shipped" / name)
    shutil.copytree(registry.SHIPPED / "refresh", tmp_path / "retrained")
    monkeypatch.setattr(registry, "SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(registry, "available", lambda: [*names, "lead", "oracle"])
    return tmp_path / "shipped"


def test_only_a_changed_checkpoints_rows_are_measured_again_even_without_a_cache(data, shipped, tmp_path, monkeypatch):
    old = run_experiment("main", Lab(data, "cpu"))
    assert updated(old, data) is old

    shutil.copytree(tmp_path / "retrained", shipped / "lstm-pointer", dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "cache")
    scored, job = set(), lab.job
    monkeypatch.setattr(lab, "job", lambda model, *rest: scored.add(model.name) or job(model, *rest))
    monkeypatch.setattr(speed, "median_milliseconds", lambda *_: 1234.5)  # as if on a slower machine
    new = updated(old, data)
    assert scored == {"lstm-pointer", "lstm-pointer-rl", "lead", "oracle"}

    whole = run_experiment("main", Lab(data, "cpu"))
    assert (new.checkpoints, changed_models(new)) == (whole.checkpoints, [])
    for key in ("scores", "pairs"):
        assert new.tables[key] == whole.tables[key] != old.tables[key]
    assert [row["ms"] for row in new.tables["models"].rows] == [1234.5] * len(old.tables["models"].rows)


def test_a_model_whose_code_changed_is_measured_again_when_named(data, shipped):
    current = run_experiment("repetition", Lab(data, "cpu"))
    table = current.tables["repetition"]
    stale = [row | {"words": -1} for row in table.rows]
    old = replace(current, tables={"repetition": replace(table, rows=stale)})
    assert updated(old, data, ["wordcover"]) is old
    rows = updated(old, data, ["lstm-seqlab"]).tables["repetition"].rows
    assert {row["model"] for row in rows if row in table.rows} == {"lstm-seqlab"}


def test_a_new_text_version_measures_every_row_and_other_data_is_refused(data):
    current = run_experiment("repetition", Lab(data, "cpu"))
    emptied = {"repetition": replace(current.tables["repetition"], rows=[])}
    old = replace(current, text_version=TEXT_VERSION - 1, tables=emptied)
    assert updated(old, data) == current
    (data / "cnndm/test.jsonl").write_text(json.dumps({"article": "It rained.", "summary": "Rain."}))
    with pytest.raises(InputError, match="is not what repetition was measured on"):
        updated(old, data)

"""The experiments that train their own models, on a toy corpus."""

import json
import re
import shutil
from itertools import filterfalse
from pathlib import Path

import pytest

from sumlens.cli import main
from summarizers.cards import read_card
from summarizers.evaluation.published import originals
from summarizers.evaluation.results import read_results
from training.experiments import channel, claims, designs, trials
from training.experiments.catalogue import EXPERIMENTS
from training.experiments.lab import Lab

TRAINING = [name for name, experiment in EXPERIMENTS.items() if experiment.trains]
TINY = ["train_limit=8", "valid_limit=2", "size=16", "filters=4", "embedding_size=8", "feed_forward=8", "layers=1"]


@pytest.fixture(scope="module")
def data(tmp_path_factory, toy_corpus):
    folder = tmp_path_factory.mktemp("corpora")
    for name, first in {"cnndm": 0, "domains/bbc": 6}.items():
        (folder / name).mkdir(parents=True)
        for split, count in {"train": 40, "valid": 3, "test": 6}.items():
            lines = (toy_corpus / f"{split}.jsonl").read_text().splitlines(keepends=True)
            (folder / name / f"{split}.jsonl").write_text("".join(lines[first : first + count]))
    (folder / "domains/only-test").mkdir()
    shutil.copy(folder / "cnndm/test.jsonl", folder / "domains/only-test")
    (folder / "glove").mkdir()
    (folder / "glove/tiny.txt").write_text("kaba 1 0 2\nmoba 0 1 -1\n")
    return folder


def test_every_table_is_rebuilt_and_shares_its_runs(data, tiny_bert, tmp_path, monkeypatch, capsys):
    trained, train = [], trials.train
    monkeypatch.setattr(trials, "train", lambda plans, *rest: trained.append(plans[0]) or train(plans, *rest))
    monkeypatch.setenv("SUMLENS_CACHE", str(tmp_path / "cache"))
    sets = [word for change in (*TINY, f"bert={tiny_bert}") for word in ("--set", change)]
    command = ["--data", str(data), "--preset", "quick", "--out", str(tmp_path / "out"), *sets]
    assert main(["experiment", *TRAINING, *command]) == 0
    assert "Taking position away lowers the score" in capsys.readouterr().err
    results = {name: read_results(name, tmp_path / "out") for name in TRAINING}

    # 21 for the seeds; then 12, 2, 4, 12, 1, 3, 3, 3 and 3 more. No DeepChannel beats its controls, so none is rerun.
    assert len(trained) == 64
    assert main(["experiment", "shuffle", *command]) == 0 and len(trained) == 64
    for path in (tmp_path / "out").iterdir():
        assert str(data.parent) not in path.read_text()
    assert results["shuffle"].command.endswith(f"--set layers=1 --set bert={tiny_bert.name}")

    def row(name, table, model):
        return next(row for row in results[name].tables[table].rows if row["model"] == model)

    shared = {"domains": "transformer-seqlab", "disentangle": "α=1, β=1", "seeds": "transformer-seqlab, run 1"}
    assert len({row(name, "training", model)["checkpoint"] for name, model in shared.items()}) == 1
    assert len({one["checkpoint"] for one in results["knowledge"].tables["training"].rows}) == 16
    assert "alpha=4.0" in row("disentangle", "training", "α=√d, β=1")["settings"]
    assert row("data-efficiency", "scores", "refresh, 4 articles")["training"] == 4
    assert row("reinforcement", "scores", "lstm-pointer-rl")["sentences"] == "own"
    for name in ("out-of-domain", "data-efficiency", "penalty"):
        assert {claim["verdict"] for claim in results[name].tables["claims"].rows} == {"not tested"}
        assert (
            row(name, "scores", "random")["training"] == row(name, "scores", "deepchannel, untrained")["training"] == 0
        )
    assert all(plan.settings.rouge_weight == 0 for plan in trained if plan.name == "deepchannel")

    claim = results["shuffle"].tables["claims"].rows[1]
    lstm, transformer = (
        row("shuffle", "scores", model)["rouge1"] - row("shuffle", "scores", f"{model}, shuffled")["rouge1"]
        for model in designs.POINTERS
    )
    assert claim["difference"] == pytest.approx(lstm - transformer, abs=1e-3)

    lab = Lab(data, "quick", "cpu", [*TINY, f"bert={tiny_bert}"])
    (folder,) = lab.trials.trained([designs.with_train_size(lab, "deepchannel", 40)])
    evaluate = ["evaluate", str(data / "domains/bbc"), "-m", str(folder), "-n", "3", "--bytes", "75", "--json"]
    capsys.readouterr()
    main(evaluate)
    (expected,) = json.loads(capsys.readouterr().out)
    assert row("out-of-domain", "recall75", "deepchannel")["rouge1"] == pytest.approx(expected["rouge1"], abs=2e-4)


def test_with_a_file_of_vectors_the_verdicts_rest_on_the_authors_recipe(data, monkeypatch):
    monkeypatch.setattr(claims, "beats", lambda *_: True)
    lab = Lab(data, "quick", "cpu", [*TINY, "mlp_size=8", f"glove={data / 'glove/tiny.txt'}"])
    found = channel.data_efficiency(lab)
    ours, theirs = ({row["model"]: row["rouge1"] for row in found[key].rows} for key in ("scores", "authors-scores"))
    authors, claim = "deepchannel, the authors' recipe", found["claims"].rows[0]
    assert claim["difference"] == pytest.approx(ours[authors] - ours["summarunner, 40 articles"], abs=1e-3)
    assert claim["verdict"] != "not tested" and claim["spread"] >= 0
    assert theirs == ours  # the toy corpus has no numbers and no rare words
    assert found["training"].rows[-1]["settings"].startswith("--preset paper ")


def test_the_authors_scorer_makes_all_numbers_alike_and_all_rare_words(vocabulary):
    assert channel.rebuilt("A zebra, 12 b.\nC 1974 yaks.", vocabulary) == "a unk 0 b\nc 0 unk\n"


def test_a_run_is_keyed_by_its_data_and_not_by_where_that_lies(data, tmp_path):
    def checkpoint(folder):
        lab = Lab(folder, "quick", "cpu", TINY)
        return lab.trials.trained([designs.on_news(lab, "lstm-seqlab")])[0]

    copy = Path(shutil.copytree(data, tmp_path / "copy"))
    assert checkpoint(copy) == checkpoint(data)
    shutil.copy(copy / "domains/bbc/train.jsonl", copy / "cnndm/train.jsonl")
    assert read_card(checkpoint(copy))["data"] != read_card(checkpoint(data))["data"]


def test_glove_and_pretraining_go_only_to_the_models_that_are_meant_to_have_them(data):
    lab = Lab(data, "quick", "cpu", [f"glove={data / 'glove/tiny.txt'}", f"pretrain={data / 'domains'}"])
    names = ["lstm-seqlab", "lstm-seqlab-bert", "lstm-seqlab-glove", "lstm-seqlab-transfer", "deepchannel"]
    plans = [lab.trials.plan(designs.on_news(lab, name)) for name in names]
    assert [bool(plan.settings.glove) for plan in plans] == [False, False, True, False, True]
    assert [[corpus.name for corpus in plan.pretraining] for plan in plans] == [[], [], [], ["bbc"], []]


def test_the_paper_preset_keeps_the_papers_settings(data):
    lab = Lab(data, "paper", "cpu")
    plan = lab.trials.plan(designs.on_news(lab, "lstm-pointer-bert"))
    assert (plan.settings.train_limit, plan.settings.rouge_weight, plan.config.bert_unit) == (None, 0, "tokens")
    assert lab.trials.plan(designs.with_train_size(lab, "deepchannel", 2871)).settings.train_limit == 2871


@pytest.mark.parametrize("name", originals())
def test_each_published_figure_names_a_row_of_ours(name):
    tables, original = read_results(name).tables, originals()[name]
    not_run = re.compile("tenth-|28,711|authors' recipe")  # they need the paper preset, or --set glove
    assert set(filterfalse(not_run.search, original.claims)) <= {row["claim"] for row in tables["claims"].rows}
    for key, corpora in original.tables.items():
        ours = {row["model"] for row in tables[key].rows}
        assert all(set(filterfalse(not_run.search, figures)) <= ours for figures in corpora.values())

import json
import shutil
from dataclasses import asdict

import pytest

import summarizers
from summarizers import InputError, cards, checkpoint
from summarizers.registry import SHIPPED, checkpoints_in
from training.plan import plans
from training.recipes import RECIPES


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "lstm-seqlab", tmp_path / "mine")


def edit_card(folder, **changes):
    (folder / cards.CARD).write_text(json.dumps(cards.read_card(folder) | changes))


def test_every_recipe_is_shipped_and_listed():
    assert set(RECIPES) == set(checkpoints_in(SHIPPED)) < set(summarizers.available())


@pytest.mark.parametrize("name", RECIPES)
def test_a_shipped_checkpoint_is_what_its_cpu_preset_makes(name, toy_corpus):
    card, (plan,) = cards.read_card(SHIPPED / name), plans([name], [toy_corpus], "cpu")
    config = checkpoint.load_network(SHIPPED / name).config
    assert asdict(config) | {"bert_width": 0} == asdict(plan.config) | {"bert_width": 0}
    settings = card["settings"] | {"start": None, "glove": None}
    if name.startswith("deepchannel"):  # a short second stage, as docs/training.md says
        settings |= {"epochs": plan.settings.epochs, "validations": plan.settings.validations}
    assert type(plan.settings)(**settings) == plan.settings
    if plan.parent:
        assert card["start"]["sha256"] == cards.read_card(SHIPPED / plan.parent.name)["sha256"]
    assert sum(file.stat().st_size for file in (SHIPPED / name).iterdir()) < (10e6 if name == "wordcover" else 5e6)


def test_the_shipped_checkpoints_are_under_55_mb():
    assert sum(file.stat().st_size for file in SHIPPED.glob("*/*")) < 55e6


def test_the_deepchannel_pair_differs_in_the_penalty_alone():
    penalized, twin = (cards.read_card(SHIPPED / name) for name in ("deepchannel", "deepchannel-nopenalty"))
    assert penalized["settings"] | {"penalty": 0} == twin["settings"] != penalized["settings"]
    assert penalized["start"] == twin["start"]


def test_saving_and_loading_changes_nothing(tmp_path, news):
    checkpoint.save(tmp_path / "copy", "copy", checkpoint.load_network(SHIPPED / "deepchannel"), {})
    assert (
        summarizers.load(tmp_path / "copy").summarize(news).scores
        == summarizers.load("deepchannel").summarize(news).scores
    )


@pytest.mark.parametrize("file", [cards.CARD, cards.WEIGHTS, cards.VOCABULARY])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_a_missing_or_cut_file_is_named(folder, file, damage):
    damage(folder / file)
    with pytest.raises(InputError, match=file):
        summarizers.load(folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 99}, "has format 99"),
        ({"text_version": 99}, "has text version 99"),
        ({"text_version": "two"}, "has text version 'two'"),
        ({"config": {"size": 8}}, "does not describe"),
        ({"kind": "x"}, "kind 'x'"),
    ],
)
def test_a_card_that_does_not_fit_is_refused(folder, changes, cause):
    edit_card(folder, **changes)
    with pytest.raises(InputError, match=cause):
        summarizers.load(folder)


def test_an_export_replaces_a_checkpoint_but_no_other_files(folder):
    network = checkpoint.load_network(folder)
    checkpoint.save(folder, "again", network, {})
    assert cards.read_card(folder)["name"] == "again"
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="more than a checkpoint"):
        checkpoint.save(folder, "third", network, {})
    assert (folder / "notes.txt").read_text() == "mine"


def test_weights_that_overflow_are_not_exported(folder, tmp_path):
    network = checkpoint.load_network(folder)
    network.embedding.weight.fill_(1e6)
    with pytest.raises(InputError, match="diverged"):
        checkpoint.save(tmp_path / "broken", "broken", network, {})
    assert not (tmp_path / "broken").exists()

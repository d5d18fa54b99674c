"""The suffixes of a model's name, and runs that start from a checkpoint."""

import re
import shutil

import pytest
from safetensors.torch import load_file

import summarizers
from summarizers import InputError, cards
from summarizers.registry import SHIPPED
from training import loop
from training.plan import plans
from training.run import make_accelerator, train

ZHONG = [
    f"{encoder}-{decoder}{knowledge}"
    for encoder in ("lstm", "transformer")
    for decoder in ("seqlab", "pointer")
    for knowledge in ("", "-glove", "-bert", "-transfer")
]
EVERY_MODEL = [*ZHONG, *(f"{name}-rl" for name in ZHONG if "pointer" in name)]
EVERY_MODEL += ["deepchannel", "deepchannel-glove", "deepchannel-nopenalty", "wordcover"]
SWAPPED = {"Ka": "Mo", "ka": "mo", "Mo": "Ka", "mo": "ka"}
BRIEF = ["train_limit=4", "valid_limit=1", "batch_size=2", "epochs=1", "validations=1", "word2vec_epochs=1"]


def trained(name, data, out, *overrides, preset="cpu"):
    (folder,) = train(plans([name], [data], preset, [*BRIEF, *overrides]), out, make_accelerator("cpu"))
    return folder


@pytest.mark.parametrize("name", EVERY_MODEL)
def test_the_paper_preset_takes_steps(name, toy_corpus, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "save", lambda *_: None)  # at these sizes, hundreds of megabytes
    (tmp_path / "glove.txt").write_text("kaba 1 2 3\nmoba 3 2 1\n")
    needs = {"-glove": f"glove={tmp_path / 'glove.txt'}", "-bert": f"bert={tiny_bert}"}
    needs["-transfer"] = f"pretrain={toy_corpus / 'test.jsonl'}"
    overrides = [setting for suffix, setting in needs.items() if suffix in name]
    card = cards.read_card(trained(name, toy_corpus, tmp_path, *overrides, preset="paper"))
    assert card["history"][-1]["step"] == 2
    assert card.get("start", {}).get("name") == (name.removesuffix("-rl") if name.endswith("-rl") else None)
    assert ("pretraining" in card) == name.endswith("-transfer")
    shutil.rmtree(tmp_path / name)


@pytest.mark.parametrize("misleading", [False, True])
def test_transfer_keeps_what_it_learned_from_the_other_corpora(toy_corpus, tmp_path, misleading):
    shutil.copytree(toy_corpus, tmp_path / "cnndm")
    for file in shutil.copytree(toy_corpus, tmp_path / "domains/toy").iterdir():
        if misleading:  # there, the filler makes the summary
            file.write_text(re.sub("[Kk]a|[Mm]o", lambda found: SWAPPED[found[0]], file.read_text()))
    one_step = ["train_limit=160", "valid_limit=15", "batch_size=8", "epochs=0.01", "embedding_rate=10"]
    card = cards.read_card(trained("lstm-seqlab-transfer", tmp_path, tmp_path / "runs", *one_step))
    assert [corpus["corpus"] for corpus in card["pretraining"]["data"]] == ["toy"]
    assert card["validation"]["rouge1"] == pytest.approx(0 if misleading else 100, abs=10)


@pytest.mark.parametrize("name", ["lstm-pointer-rl", "lstm-pointer-bert"])
def test_a_run_begins_as_the_checkpoint_that_it_starts_from(name, toy_corpus, tiny_bert, tmp_path, news):
    encoder = [f"bert={tiny_bert}"] if "bert" in name else []
    folder = trained(name, toy_corpus, tmp_path, "start=lstm-pointer", "learning_rate=1e-12", "size=8", *encoder)
    before, after = (summarizers.load(model).summarize(news, 4) for model in ("lstm-pointer", folder))
    assert after.scores == pytest.approx(before.scores, abs=1e-4)
    assert after.stop_chances == []


@pytest.mark.parametrize("rate", [0, 1])
def test_inherited_weights_move_at_their_own_rate(toy_corpus, tmp_path, rate):
    folder = trained("lstm-pointer-rl", toy_corpus, tmp_path, "start=lstm-pointer", f"inherited_rate={rate}")
    before, after = (load_file(each / cards.WEIGHTS) for each in (SHIPPED / "lstm-pointer", folder))
    assert all(before[key].equal(after[key]) for key in before) == (rate == 0)
    assert after["decoder.nudge.2.weight"].any()


def test_the_lstms_depth_and_width_are_settings(toy_corpus, tmp_path):
    weights = load_file(trained("lstm-pointer-rl", toy_corpus, tmp_path, "layers=3", "size=10") / cards.WEIGHTS)
    assert weights["encoder.forwards.2.weight_hh_l0"].shape == (4 * 5, 5)


@pytest.mark.parametrize(
    ("name", "overrides", "cause"),
    [
        ("lstm-seqlab-rl", [], "-rl is for the pointer"),
        ("deepchannel-bert", [], "-bert is for the SeqLab and pointer"),
        ("lstm-pointer-rl-bert", [], "Cannot train"),
        ("lstm-pointer-glove-rl", [], "needs a GloVe file"),
        ("lstm-pointer-transfer", [], "pretrain=CORPUS"),
        ("lstm-pointer-rl", ["start=transformer-pointer"], "cannot start from transformer-pointer"),
        ("lstm-pointer-rl", ["start=wordcover"], "cannot start from wordcover"),
        ("lstm-pointer-rl", ["start=nowhere"], "Unknown model"),
        ("lstm-pointer", ["most_picks=3"], "No setting 'most_picks'"),
        ("lstm-seqlab-bert", ["bert_unit=words"], "must be tokens or sentences"),
        ("lstm-seqlab-bert", ["keep_words=no"], "must be true or false"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_before_training(toy_corpus, name, overrides, cause):
    with pytest.raises(InputError, match=cause):
        plans([name], [toy_corpus], "quick", overrides)

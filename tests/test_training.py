import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import summarizers
from summarizers import InputError, cards, checkpoint
from summarizers.corpora.corpus import read_corpus
from summarizers.models.deepchannel import DeepChannel, DeepChannelConfig
from summarizers.models.network import TrainedSummarizer
from summarizers.models.wordcover.main_point import Layout
from training import loop
from training.data import shards, vectors
from training.data.dataset import Corpus, TrainingData
from training.data.examples import Example, labelled
from training.initial import initial_network
from training.plan import plans
from training.recipes import RECIPES
from training.run import make_accelerator, train

SMALL = ["batch_size=8", "epochs=4", "validations=2", "embedding_size=16", "word2vec_epochs=40", "embedding_rate=10"]


@pytest.mark.parametrize("name", RECIPES)
def test_each_model_learns_a_tiny_corpus(sumlens, toy_corpus, tiny_bert, tmp_path, name):
    encoder = [f"bert={tiny_bert}"] if "-bert" in name else []
    overrides = [argument for setting in SMALL + encoder for argument in ("--set", setting)]
    overrides += ["--device", "cpu"]
    status, out, _ = sumlens("train", name, "--data", toy_corpus, "--preset", "quick", "--out", tmp_path, *overrides)
    assert (status, out) == (0, f"{tmp_path / name}\n")
    lead, learned = json.loads(
        sumlens("evaluate", toy_corpus, "-m", "lead", "-m", tmp_path / name, "-n", 3, "--json")[1]
    )
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert lead["rouge1"] < 60
    assert learned["rouge1"] > 90
    card = cards.read_card(tmp_path / name)
    assert (card["seed"], card["world_size"], card["data"][0]["train"]) == (0, 1, 160)
    assert card["validation"] == max(card["history"], key=lambda scores: scores["rouge1"] + scores["rouge2"])


def test_deepchannel_learns_a_tiny_corpus_from_its_papers_loss_alone(toy_corpus, tmp_path):
    """With the authors' recipe, but narrower and at a higher rate. Lead and random picks score under 60."""
    smaller = ["size=32", "mlp_size=32", "embedding_size=16", "word2vec_epochs=40"]
    faster = ["batch_size=8", "epochs=6", "validations=1", "learning_rate=0.003"]
    (plan,) = plans(["deepchannel"], [toy_corpus], "paper", [*smaller, *faster])
    settings = plan.settings
    assert settings.rouge_weight == settings.ranking_weight == settings.covered_weight == settings.alignment_weight == 0
    (folder,) = train([plan], tmp_path, make_accelerator("cpu"))
    assert cards.read_card(folder)["validation"]["rouge1"] > 90


def test_deepchannel_gains_a_files_vectors_and_at_first_scores_as_before(toy_corpus, tmp_path, vocabulary):
    start = DeepChannel(DeepChannelConfig(embedding_size=4, size=8), vocabulary)
    checkpoint.save(tmp_path / "start", "start", start, {})
    (tmp_path / "glove.txt").write_text("a 1 2 3\nb 3 2 0\nc 0 1 0\n")

    def network(size):
        changes = [f"start={tmp_path / 'start'}", f"glove={tmp_path / 'glove.txt'}", f"glove_size={size}"]
        (plan,) = plans(["deepchannel"], [toy_corpus], "cpu", changes)
        return initial_network(plan, None, tmp_path / "start", torch.device("cpu"))[0]

    wider, text = network(6), "a b c d\n\nb b c h\n\ne f g a"
    assert wider.config.embedding_size == 6 and wider.config.word_means
    before = summarizers.load(tmp_path / "start").summarize(text).scores
    assert TrainedSummarizer("wider", wider).summarize(text).scores == pytest.approx(before, abs=1e-6)
    with pytest.raises(InputError, match="have 4 numbers; to add more, raise glove_size"):
        network(4)


def test_the_authors_rate_is_halved_after_five_epochs_of_ten(toy_corpus):
    (plan,) = plans(["deepchannel"], [toy_corpus], "paper")
    assert [loop._schedule(step, 10, plan.settings) for step in (0, 4, 5, 9)] == [1, 1, 0.5, 0.5]


def test_a_killed_run_resumes_to_the_same_weights(toy_corpus, tmp_path, monkeypatch):
    def run(folder, *overrides):
        planned = plans(["lstm-seqlab", "lstm-pointer"], [toy_corpus], "quick", [*SMALL, "epochs=2", *overrides])
        return [
            (made / cards.WEIGHTS).read_bytes() for made in train(planned, tmp_path / folder, make_accelerator("cpu"))
        ]

    whole, steps, schedule = run("whole"), [], loop._schedule

    def die_in_the_second_model(step, *rest):
        steps.append(step)
        if step == 25 and steps.count(25) == 2:
            raise KeyboardInterrupt
        return schedule(step, *rest)

    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    monkeypatch.setattr(loop, "_schedule", die_in_the_second_model)
    with pytest.raises(KeyboardInterrupt):
        run("killed")
    assert [path.name for path in (tmp_path / "killed").iterdir()] == ["lstm-seqlab"]
    killed_at = len(steps)
    assert run("killed") == whole
    assert steps[killed_at:] == list(range(25, 40))
    monkeypatch.undo()
    assert run("other", "seed=1") != whole


def test_a_glove_file_sets_the_vectors(toy_corpus, tmp_path):
    (tmp_path / "glove.txt").write_text("2 3\nkaba 1 2 3\n. . . 0 0 0\nmoba 3 2 1\n\n")
    (plan,) = plans(["lstm-seqlab-glove"], [toy_corpus / "train.jsonl"], "quick", [f"glove={tmp_path / 'glove.txt'}"])
    (folder,) = train([plan], tmp_path, make_accelerator("cpu"))
    row = json.loads((folder / cards.VOCABULARY).read_text()).index("kaba")
    vector = load_file(folder / cards.WEIGHTS)["embedding.weight"][row]
    assert vector.tolist() == pytest.approx([-(1.5**0.5), 0, 1.5**0.5], abs=0.02)  # centred and scaled
    assert summarizers.load(folder).name == "lstm-seqlab-glove"


def test_wide_vectors_are_projected_onto_their_main_directions(tmp_path, vocabulary):
    (tmp_path / "glove.txt").write_text("a 0 1 1\nb 0.1 2 2\nc 0 6 6\n")
    a, b, c = vectors.glove(tmp_path / "glove.txt", vocabulary, 1)[vocabulary.encode("abc")]
    assert (c - a) / (b - a) == pytest.approx([5], abs=0.01)


def test_vectors_can_be_kept_as_the_file_has_them(tmp_path, vocabulary):
    (tmp_path / "glove.txt").write_text("a 1 2\nb 4 8\n")
    table = vectors.glove(tmp_path / "glove.txt", vocabulary, rescale=False)
    assert table[vocabulary.encode("ab")].tolist() == [[1, 2], [4, 8]]


def test_a_bad_glove_line_is_named(tmp_path, vocabulary):
    (tmp_path / "glove.txt").write_text("a 1 2 3\nb 1 2\n")
    with pytest.raises(InputError, match="line 2: expected a word and 3 numbers"):
        vectors.glove(tmp_path / "glove.txt", vocabulary)


def test_preprocessing_is_cached_by_content(jsonl, monkeypatch):
    row = {"article": "By Ada Quill\nCats sleep. The dam broke.", "summary": "A dam broke."}
    layout = Layout("", ["", ""], [1, 1])
    expected = Example([["cats", "sleep"], ["the", "dam", "broke"]], [["a", "dam", "broke"]], [1], [1], layout)
    assert shards.Shard(jsonl([row]))[0] == expected
    assert shards.Shard(jsonl([row | {"summary": "Cats."}]))[0].oracle == [0]
    monkeypatch.setattr(shards, "_preprocess", None)
    assert shards.Shard(jsonl([row], "copy.jsonl"))[0] == expected


def test_a_reference_past_the_limit_is_named_by_its_row(jsonl, sumlens):
    path = jsonl([{"article": "The dam broke.", "summary": summary} for summary in ("A dam.", "A dam broke. " * 800)])
    unusable = []
    assert [bool(one.sentences) for one, _ in labelled(read_corpus(path), None, unusable)] == [True, False]
    assert "line 2" in unusable[0] and "past the limit of 10,000 characters" in unusable[0]
    assert "line 2: The reference is past" in sumlens("evaluate", path, "-m", "oracle")[2]


def test_a_single_file_holds_out_articles_that_it_does_not_train_on(jsonl):
    path = jsonl([{"article": f"Story {number}.", "summary": "Story."} for number in range(20)])
    data = TrainingData([Corpus.at(path)], None, None)
    assert [article.text for article in data.validation] == ["Story 0.", "Story 1."]
    assert [example.sentences[0][1] for example in data] == [str(number) for number in range(2, 20)]


def test_reweighting_draws_domains_as_validation_has_them(jsonl, tmp_path):
    for name, domains in (("train.jsonl", "a" * 30 + "b" * 10), ("valid.jsonl", "abbb")):
        jsonl([{"article": "Rain fell.", "summary": "Rain.", "domain": domain} for domain in domains], name)
    data, random = TrainingData([Corpus.at(tmp_path)], None, None), np.random.default_rng(0)
    assert sorted(data.epoch(random, reweight=0)) == list(range(40))
    assert (data.epoch(random, reweight=1) >= 30).sum() == 30


def test_a_folder_of_corpora_gives_each_model_its_own(tmp_path):
    for name in ("cnndm", "domains/bbc", "domains/meetings", "genres/blogs", "headlines/usnews", "glove"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "train.jsonl").touch()
    found = {plan.name: [corpus.name for corpus in plan.corpora] for plan in plans(["all"], [tmp_path], "cpu")}
    assert found.pop("wordcover") == ["cnndm", "meetings", "blogs"]
    assert [corpus.name for corpus in plans(["wordcover"], [tmp_path], "cpu")[0].main_points] == ["usnews", "blogs"]
    assert list(found.values()) == [["cnndm"]] * 11


@pytest.mark.parametrize(("supported", "precision"), [(True, "bf16"), (False, "no")])
def test_a_gpu_is_asked_for_with_bf16_where_it_has_it(monkeypatch, supported, precision):
    monkeypatch.setattr("training.run.uses_gpu", lambda device: device != "cpu")
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: supported)
    monkeypatch.setattr("training.run.Accelerator", lambda cpu, mixed_precision, **_: (cpu, mixed_precision))
    assert make_accelerator() == (False, precision)
    assert make_accelerator("cpu") == (True, "no")

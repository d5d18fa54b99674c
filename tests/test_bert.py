"""The frozen encoder, and the extractors that read it."""

import os
import shutil
import subprocess
import sys

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, ModernBertConfig

import summarizers
from summarizers import InputError, checkpoint
from summarizers.models.bert_extractor import BertConfig, BertExtractor, similarities
from summarizers.models.network import TrainedSummarizer
from summarizers.models.pretrained import download_notice, load_encoder, storing_means
from training.plan import plans
from training.run import make_accelerator, train

CPU = torch.device("cpu")
FORMS = [(unit, context) for unit in ("tokens", "sentences") for context in ("article", "sentence")]


def states(folder, text, layers=slice(-4, None)):
    """As transformers gives them, without the first and last, which are special."""
    inputs = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    output = AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True)
    return torch.cat(output.hidden_states[layers], -1)[0, 1:-1].detach()


def pieces(encoder, articles, whole):
    windows, sizes = encoder.wordpieces.windows(articles, whole)
    return list(encoder.pieces(windows).split(sizes))


def test_the_last_four_layers_of_the_article_or_of_each_sentence(tiny_bert):
    encoder, article = load_encoder(str(tiny_bert)), [["ab", "c"], ["d"]]
    torch.testing.assert_close(torch.cat(pieces(encoder, [article], True)), states(tiny_bert, "ab c . d ."))
    alone = [states(tiny_bert, text) for text in ("ab c .", "d .")]
    torch.testing.assert_close(pieces(encoder, [article], False), alone)
    torch.testing.assert_close(encoder.means([article], False, CPU)[0], torch.stack([s.mean(0) for s in alone]).half())
    shallow = pieces(load_encoder(str(tiny_bert), depth=4), [[["d"]]], False)[0]
    torch.testing.assert_close(shallow, states(tiny_bert, "d .", slice(1, 5)))


def test_a_long_article_is_read_in_windows_of_whole_sentences(tiny_bert):
    found = pieces(load_encoder(str(tiny_bert)), [[["a"] * 29, ["b"] * 29, ["c"] * 9, ["d"] * 99]], True)
    assert [len(sentence) for sentence in found] == [30, 30, 10, 62]
    torch.testing.assert_close(found[2], states(tiny_bert, "c " * 9 + "."))


@pytest.mark.parametrize("whole", [True, False])
def test_articles_read_together_get_what_each_would_alone(tiny_bert, whole):
    encoder = load_encoder(str(tiny_bert))
    articles = [[[letter] * (7 * size % 45 + 1) for size in range(count)] for count, letter in enumerate("pqrstu", 3)]
    alone = [sentence for article in articles for sentence in pieces(encoder, [article], whole)]
    torch.testing.assert_close(pieces(encoder, articles, whole), alone)
    means = torch.stack([sentence.mean(0) for sentence in alone]).half()
    torch.testing.assert_close(torch.cat(encoder.means(articles, whole, CPU)), means)


def test_means_reach_the_disk_only_when_asked_to(tiny_bert, tmp_path, monkeypatch):
    encoder, article = load_encoder(str(tiny_bert)), [["kept"], ["twice"]]
    with storing_means(tmp_path):
        (fresh,) = encoder.means([article], True, CPU)
    encoder.means([[["private"]]], True, CPU)
    assert len(list(tmp_path.glob("*/*"))) == 1
    monkeypatch.setattr(encoder, "wordpieces", None)
    with storing_means(tmp_path):
        assert encoder.means([article], True, CPU)[0].equal(fresh)


def test_similarities():
    means = torch.tensor([[[1.0, 0], [0, 2], [3, 0], [0, 0]]]).repeat(1, 1, 4)  # the last is padding
    with_article = [2 / 5**0.5, 1 / 5**0.5, 2 / 5**0.5]
    expected = torch.tensor([with_article, [1, 0, 1], [0, 0, 0], [0, 0, 0], [0, 0, 1]])
    torch.testing.assert_close(similarities(means)[0, :3, ::4].T / 5, expected)


@pytest.mark.parametrize(("unit", "context"), FORMS)
def test_each_form_learns_and_picks_a_late_sentence(toy_corpus, tiny_bert, tmp_path, unit, context):
    overrides = [f"bert={tiny_bert}", f"bert_unit={unit}", f"bert_context={context}", "keep_words=false"]
    planned = plans(["lstm-seqlab-bert"], [toy_corpus], "quick", [*overrides, "batch_size=8", "epochs=2"])
    (folder,) = train(planned, tmp_path, make_accelerator("cpu"))
    network = checkpoint.load_network(folder)
    assert not any("attention" in key or "cnn" in key for key in network.state_dict())  # only our own weights
    filler = [f"Mo{a}{b} moba mobo mobu moda modo modu." for a in "bdfgk" for b in "aou"]
    text = " ".join([*filler, "Kaba kabo kabu kada kado kadu kafa."])
    assert TrainedSummarizer("test", network).summarize(text, 1).indices == [len(filler)]


@pytest.mark.parametrize(("unit", "context"), FORMS)
def test_padding_changes_no_vector(vocabulary, tiny_bert, unit, context):
    config = BertConfig(bert=str(tiny_bert), bert_unit=unit, bert_context=context, bert_width=64, similarities=True)
    network, short = BertExtractor(config, vocabulary).eval(), [["a"], ["b", "c"], ["d", "a", "e"]]
    together, alone = (network(network.batch(articles)) for articles in ([short, [list("hgfedcba")] * 7], [short]))
    torch.testing.assert_close(together[0, :3], alone[0], atol=1e-4, rtol=0)


def test_an_encoder_that_does_not_fit_is_named(vocabulary, tiny_bert, tmp_path):
    with pytest.raises(InputError, match="gives 64 features, but this model was trained on 8"):
        BertExtractor(BertConfig(bert=str(tiny_bert), bert_width=8), vocabulary).batch([[["a"]]])
    with pytest.raises(InputError, match="Cannot load the encoder"):
        load_encoder(str(tmp_path))
    with pytest.raises(InputError, match="fewer than 3 layers"):
        load_encoder(str(tiny_bert), depth=2)


def test_offline_a_bert_model_says_so_and_the_others_do_not_import_transformers(tmp_path):
    script = """
import sys, summarizers
print(summarizers.load("lstm-pointer-rl").summarize("It rained.").text, "transformers" in sys.modules)
try:
    summarizers.load("lstm-pointer-bert").summarize("It rained.")
except summarizers.InputError as error:
    print(error)
"""
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", script], env=os.environ | offline, capture_output=True, text=True)
    assert run.stdout.startswith("It rained. False\nCannot download the encoder sentence-transformers/all-MiniLM-L6-v2")


def test_only_an_encoder_that_is_not_here_gets_a_notice(tiny_bert):
    assert download_notice(str(tiny_bert)) is None
    assert download_notice("example/absent").startswith("Downloading the encoder example/absent")


def test_weights_without_their_tokenizer_are_not_taken_for_a_whole_encoder(tiny_bert, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_bert, tmp_path / "weights", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    with pytest.raises(InputError, match="lacks its tokenizer's files"):
        load_encoder(str(folder))
    for cached, downloads in ((folder, True), (tiny_bert, False)):
        files = {path.name: str(path) for path in cached.iterdir()}
        monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda _, file, files=files: files.get(file))
        assert bool(download_notice("example/encoder")) == downloads


def test_an_encoder_whose_weights_have_changed_is_refused(vocabulary, tiny_bert, tmp_path):
    network = BertExtractor(BertConfig(bert=str(tiny_bert), bert_width=64), vocabulary)
    network.encoder_hash = network.pretrained.word_vectors_hash
    checkpoint.save(tmp_path / "same", "same", network, {})
    assert summarizers.load(tmp_path / "same").summarize("It rained.").indices == [0]
    network.encoder_hash = "another"
    checkpoint.save(tmp_path / "other", "other", network, {})
    with pytest.raises(InputError, match="have changed since this model was trained"):
        summarizers.load(tmp_path / "other").summarize("It rained.")


def test_an_encoder_keeps_its_sliding_window(tiny_bert, tmp_path):
    AutoTokenizer.from_pretrained(tiny_bert).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 16}
    tokens = {"pad_token_id": 0, "cls_token_id": 2, "bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3}
    config = ModernBertConfig(vocab_size=64, local_attention=4, initializer_range=0.5, **sizes, **tokens)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    long, short = pieces(load_encoder(str(tmp_path)), [[list("abcdefghijkl"), ["m"]]], False)
    for found, text in ((long, "a b c d e f g h i j k l ."), (short, "m .")):
        torch.testing.assert_close(found, states(tmp_path, text), atol=1e-3, rtol=1e-3)

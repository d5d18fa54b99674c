"""What the speed rests on: real batches, one thread, few imports, and no waiting for a GPU. benchmarks/ has timings."""

import subprocess
import sys

import pytest
import torch

import summarizers
from sumlens.samples import samples
from summarizers.models.bert_extractor import BertConfig, BertExtractor
from summarizers.models.extractor import Extractor, ExtractorConfig
from summarizers.models.layers import length_mask, pad_rows, to_device, unpad_rows
from summarizers.models.network import batches
from summarizers.models.wordcover.network import WordCover, WordCoverConfig
from summarizers.models.wordcover.words import Words
from summarizers.text.document import Document

META = torch.device("meta")  # its tensors have no values, so whatever would read one back from a GPU fails
ARTICLES = [[["a", "b"], ["c", ",", "a"]], [list("abcdefgh")] * 5]


def numbered(count):
    return " ".join(f"Ferry {number} sailed." for number in range(count))


@pytest.mark.parametrize("options", [{}, {"block_trigrams": True, "skip_boilerplate": False}])
def test_many_at_once_get_what_each_would_alone(model, news, web_page, options):
    texts, counts = [news, "It rained.", Document.from_text(web_page), numbered(9)], [None, 2, 4, 1]
    for text, count, found in zip(texts, counts, model.summarize_many(texts, counts, **options), strict=True):
        alone = model.summarize(text, count, **options)
        assert [step.index for step in found.steps] == [step.index for step in alone.steps]
        assert (found.notices, found.skipped) == (alone.notices, alone.skipped)
        assert found.scores == pytest.approx(alone.scores, abs=1e-4)
        assert [word.chance for word in found.words] == pytest.approx([word.chance for word in alone.words], abs=1e-4)


def test_a_long_neighbour_moves_no_window_of_the_transformer():
    model, texts = summarizers.load("transformer-seqlab"), [numbered(200), numbered(260)]
    assert model.summarize_many(texts) == [model.summarize(text) for text in texts]


def test_short_articles_share_a_forward_pass_on_one_thread(news):
    model, threads = summarizers.load("lstm-pointer"), []
    model._network.register_forward_hook(lambda *_: threads.append(torch.get_num_threads()))
    torch.set_num_threads(2)
    try:
        assert [len(summary.indices) for summary in model.summarize_many([news] * 4, 2)] == [2] * 4
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)
    assert threads == [1] or "OpenMP" not in torch.__config__.parallel_info()


def test_a_batch_is_bounded_and_a_longer_article_goes_alone():
    articles = [Document.from_text(numbered(count)).sentences for count in (50, 2, 6, 3, 5)]  # three tokens each
    assert list(batches(articles, most_tokens=30)) == [[1, 3, 4], [2], [0]]


def test_no_texts_give_no_summaries():
    assert summarizers.load().summarize_many([]) == []


@pytest.mark.parametrize(
    ("texts", "counts", "message"),
    [
        ("It rained.", None, "list of texts"),
        (["It rained."], [1, 2], "1 texts but 2"),
        (["It rained."], 0, "at least 1"),
    ],
)
def test_bad_requests_for_many(texts, counts, message):
    with pytest.raises(summarizers.InputError, match=message):
        summarizers.load("lead").summarize_many(texts, counts)


@pytest.mark.parametrize("device", ["cuda:99", "abacus", "meta"])
def test_a_device_that_is_not_there(device):
    with pytest.raises(summarizers.InputError, match="Cannot use the device"):
        summarizers.load("lstm-seqlab", device)
    assert summarizers.load("lead", device).name == "lead"


@pytest.mark.parametrize(
    ("name", "unwanted"),
    [("wordcover", {"torch", "nltk", "scipy", "pandas", "streamlit"}), ("lexrank", {"torch", "nltk", "onnxruntime"})],
)
def test_summarize_imports_only_what_it_needs(name, unwanted):
    script = (
        f"import sys, sumlens.cli; assert not sumlens.cli.main(['summarize', '-', '-m', '{name}']); print(*sys.modules)"
    )
    article = samples()["News"].article.encode()
    output = subprocess.run([sys.executable, "-c", script], input=article, capture_output=True, check=True).stdout
    modules = set(output.decode().splitlines()[-1].split())
    assert "summarizers.text.sentences" in modules
    assert not modules & unwanted


def test_a_long_text_goes_through_the_cnn_in_pieces_to_the_same_end(vocabulary):
    network = Extractor(ExtractorConfig(), vocabulary)
    batch = network.batch([[list("abcdefgh"[: 1 + index % 7]) for index in range(300)]])
    torch.testing.assert_close(network.train().sentences(batch), network.eval().sentences(batch))


def test_unpadding_gives_the_rows_back():
    rows, mask = torch.randn(6, 2), length_mask([1, 3, 2])
    assert torch.equal(unpad_rows(pad_rows(rows, mask), mask, 6), rows)


def test_wordcover_trains_without_reading_a_value_back(vocabulary):
    network = WordCover(WordCoverConfig(), vocabulary)
    words = to_device(Words.of([network.read(article) for article in ARTICLES]), META)
    assert network.to(META)(words).sentences.shape == (7,)


@pytest.mark.parametrize("encoder", ["lstm", "transformer"])
@pytest.mark.parametrize("bert_unit", [None, "tokens", "sentences"])
def test_an_extractor_trains_without_reading_a_value_back(vocabulary, own_bert, encoder, bert_unit):
    bert = {"bert": str(own_bert), "bert_unit": bert_unit, "bert_width": 64, "keep_words": True, "similarities": True}
    network = (
        BertExtractor(BertConfig(encoder, "pointer", **bert), vocabulary)
        if bert_unit
        else Extractor(ExtractorConfig(encoder, "pointer"), vocabulary)
    )
    batch = to_device(network.batch(ARTICLES), META)
    encoded = network.to(META)(batch)
    assert network.decoder(encoded, batch.mask, torch.zeros(2, 3, dtype=torch.long, device=META)).shape == (2, 3, 5)


def test_wordcover_trains_in_bfloat16(vocabulary):
    network = WordCover(WordCoverConfig(), vocabulary)
    with torch.autocast("cpu", torch.bfloat16), torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        logits = network(Words.of([network.read(article) for article in ARTICLES]))
    sum(each.sum() for each in logits).backward()
    assert all(each.dtype == torch.float32 for each in logits)
    assert all(parameter.grad.isfinite().all() for parameter in network.parameters())

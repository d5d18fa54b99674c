"""Zhong et al.'s parts, each against a small worked example."""

import math

import pytest
import torch
from torch import nn

import summarizers
from summarizers.models.decoders import Pointer
from summarizers.models.encoders import SentenceCNN, Transformer, sinusoids
from summarizers.models.extractor import Extractor, ExtractorConfig
from summarizers.models.layers import BiLSTM, length_mask
from summarizers.models.length import Length
from summarizers.text.document import Document

ARCHITECTURES = [(encoder, decoder) for encoder in ("lstm", "transformer") for decoder in ("seqlab", "pointer")]


def test_the_cnn_takes_the_maximum_over_time_after_relu():
    cnn = SentenceCNN(1, filters=1, widths=[2])
    cnn.load_state_dict({"filters.0.weight": torch.tensor([[1.0, -1.0]]), "filters.0.bias": torch.tensor([-1.0])})
    windows = torch.tensor([[1.0, 5], [5, 2], [2, 0], [0.5, 0]])[..., None]  # the sentences 1 5 2, and 0.5
    assert cnn(windows, torch.tensor([0, 3])).tolist() == [[2.0], [0.0]]


def test_windows_stop_at_the_end_of_a_sentence(vocabulary):
    a, b, c = vocabulary.encode("abc")
    windows = Extractor(ExtractorConfig(), vocabulary).batch([[["a", "b"], ["c"]]]).windows
    assert windows.tolist() == [[a, b, 0, 0, 0], [b, 0, 0, 0, 0], [c, 0, 0, 0, 0]]


def test_the_bilstm_matches_pytorchs_on_each_unpadded_row():
    ours, theirs = BiLSTM(3, 4), nn.LSTM(3, 2, bidirectional=True, batch_first=True)
    theirs.load_state_dict(
        ours.forwards[0].state_dict() | {f"{k}_reverse": v for k, v in ours.backwards[0].state_dict().items()}
    )
    rows = torch.randn(2, 5, 3)
    torch.testing.assert_close(ours(rows, length_mask([5, 2]))[1, :2], theirs(rows[1:, :2])[0][0])


def test_sinusoids():
    expected = [math.sin(2), math.cos(2), math.sin(2 / 100), math.cos(2 / 100)]
    assert sinusoids(torch.tensor([2]), 4)[0].tolist() == pytest.approx(expected)


def test_the_transformer_reads_alpha_times_content_plus_beta_times_position():
    encoder = Transformer(2, 2, layers=1, heads=1, feed_forward=2, dropout=0, positions=2)
    encoder.project.load_state_dict({"weight": torch.eye(2), "bias": torch.zeros(2)})
    later = [2 + 3 * math.sin(1), 2 + 3 * math.cos(1)]  # the third sentence shares the last position
    torch.testing.assert_close(
        encoder.inputs(torch.ones(1, 3, 2), alpha=2, beta=3)[0], torch.tensor([[2, 5], later, later])
    )


def test_the_pointer_glimpses_and_then_points():
    pointer = Pointer(1)
    for name, parameter in pointer.named_parameters():  # the LSTM's query is then 0, and every projection is 1
        nn.init.constant_(parameter, 0 if name.startswith("lstm") or name.endswith("bias") else 1)
    logits = pointer(torch.tensor([[[1.0], [-1.0]]]), length_mask([2]), torch.tensor([[0, 1]]))[0]
    weight = 1 / (1 + math.exp(-2 * math.tanh(1)))
    glimpse = weight - (1 - weight)
    assert logits[0].tolist() == pytest.approx([math.tanh(1 + glimpse), math.tanh(-1 + glimpse)])
    assert logits[1].softmax(0).tolist() == [0, 1]  # the first pick can't come again


def test_the_pointer_picks_with_the_distributions_that_it_is_trained_on(vocabulary):
    network = Extractor(ExtractorConfig(decoder="pointer"), vocabulary).eval().requires_grad_(False)
    sentences = Document.from_text("a b c. d e f gg. h aa. b dd. e aa.").sentences
    steps = network.select(sentences, Length(3)).steps
    batch = network.batch([[sentence.tokens for sentence in sentences]])
    taught = network.decoder(network(batch), batch.mask, torch.tensor([[step.index for step in steps]]))[0].softmax(-1)
    for step, chances in zip(steps, taught, strict=True):
        assert step.candidates == pytest.approx({index: chances[index].item() for index in step.candidates})
        assert sum(step.candidates.values()) == pytest.approx(1) == sum(step.glimpse.values())


@pytest.mark.parametrize(("encoder", "decoder"), ARCHITECTURES)
def test_padding_changes_no_score(vocabulary, encoder, decoder):
    network = Extractor(ExtractorConfig(encoder, decoder, layers=2), vocabulary).eval()
    short, long = [["a"], ["b", "c"], ["d", "a", "e"]], [list("hgfedcba")] * 7

    def scores(articles):
        batch = network.batch(articles)
        extra = (batch.mask, torch.tensor([[1, 0]] * len(articles))) if decoder == "pointer" else ()
        return network.decoder(network(batch), *extra)[0, ..., :3]

    torch.testing.assert_close(scores([short, long]), scores([short]))


def test_alpha_and_beta_are_options_of_one_call():
    model = summarizers.load("transformer-seqlab")
    lines = ["Rain fell all day.", "The river rose.", "Two roads were shut by police."]
    text, backwards, other = " ".join(lines), " ".join(reversed(lines)), "Cats sleep. Dogs bark. Birds sing."
    before = model.summarize(text).scores
    assert model.summarize(text, beta=0).scores == pytest.approx(
        model.summarize(backwards, beta=0).scores[::-1], abs=1e-5
    )
    assert model.summarize(text, alpha=0).scores == pytest.approx(model.summarize(other, alpha=0).scores)
    assert model.summarize(text).scores == before
    with pytest.raises(summarizers.InputError, match="alpha must be a number"):
        model.summarize(text, alpha=math.nan)

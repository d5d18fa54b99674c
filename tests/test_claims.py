import numpy as np
import pytest

from training.experiments.claims import AT_LEAD, Claim, beats, judge
from training.experiments.domains import _halves
from training.experiments.seeds import labels, widest

BASE, JITTER = np.random.default_rng(0).normal(40, 10, 400), np.tile([-1.0, 1.0], 200)
A_BEATS_B = Claim("key", "a beats b", ["a"], ["b"])


@pytest.mark.parametrize(
    ("gain", "noise", "spread", "verdict"),
    [
        (0.5, 1, 0.2, "holds"),
        (-0.5, 1, 0.2, "reversed"),
        (0.5, 1, 0.6, "within noise"),
        (-0.5, 1, 0.6, "within noise"),
        (0.5, 10, 0.2, "within noise"),
    ],
)
def test_a_verdict_needs_to_clear_both_the_interval_and_the_seed_spread(gain, noise, spread, verdict):
    row = judge(A_BEATS_B, "ROUGE-1", [{"a": BASE + gain + noise * JITTER, "b": BASE}], spread)
    assert (row["verdict"], row["difference"], row["articles"]) == (verdict, gain, 400)
    assert row["difference_high"] - gain == pytest.approx(1.96 * noise / 20, rel=0.15)


@pytest.mark.parametrize(("lead", "note"), [(BASE + 0.1, AT_LEAD), (BASE - 2, "")])
def test_models_that_sit_at_lead_make_the_test_too_small(lead, note):
    assert judge(A_BEATS_B, "ROUGE-1", [{"a": BASE + JITTER, "b": BASE, "lead": lead}], 0.2)["note"] == note


@pytest.mark.parametrize(("untrained", "tested"), [(-1, True), (-0.05, False), (1, False)])
def test_a_model_must_clearly_beat_every_control(untrained, tested):
    values = {"a": BASE + JITTER, "random": BASE - 5, "untrained": BASE + untrained}
    assert beats("a", ["random", "untrained"], values) == tested


def test_corpora_count_alike_whatever_their_size():
    corpora = [{"a": BASE + 1, "b": BASE}, {"a": BASE[:20] + 3, "b": BASE[:20]}]
    assert judge(A_BEATS_B, "ROUGE-1", corpora, 0)["difference"] == 2
    assert judge(A_BEATS_B, "ROUGE-1", corpora, 0, [-1, 1])["difference"] == 2


def test_a_difference_of_differences_has_a_higher_bar_and_an_average_no_lower():
    values = [{"a": BASE + 1.2, "b": BASE, "c": BASE, "d": BASE}]
    double = judge(Claim("key", "", ["a", "d"], ["b", "c"], scale=2), "ROUGE-1", values, 1)
    assert (double["difference"], double["spread"], double["verdict"]) == (1.2, 1.4142, "within noise")
    assert judge(Claim("key", "", ["a", "d"], ["b", "c"]), "ROUGE-1", values, 1)["spread"] == 1


def test_the_middle_corpus_is_in_neither_half():
    assert _halves([{"pos_bias": value} for value in (3.0, 1.0, 2.0, 2.5, 1.5)]) == [0.5, -0.5, 0, 0.5, -0.5]


def test_the_spread_is_the_widest_range():
    means = {"a": (40, 40.5, 40.2), "b": (30, 31, 30.4)}
    values = {label: [mean] for model in means for label, mean in zip(labels(model), means[model], strict=True)}
    assert widest(means, [values]) == 1

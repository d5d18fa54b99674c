import pytest

import summarizers
from sumlens.samples import samples
from summarizers import InputError
from summarizers.corpora.corpus import Article
from summarizers.evaluation.metrics import METRICS, load_metric
from summarizers.evaluation.records import Batch
from summarizers.evaluation.systems.base import Saved
from summarizers.evaluation.tracing import Tracer
from summarizers.text.document import Document

BRIDGE = (
    "The council approved a new bridge over the river on Monday. Mayor Ana Ruiz said that work will start in May. "
    "The bridge will cost 12 million dollars. Some shop owners fear a year of noise."
)


def scores(metric, text, summaries, references=()):
    article = Article(1, text, references, None, "", outputs=dict(enumerate(summaries)))
    return [record.scores for (record,) in Batch([article]).records(list(map(Saved, article.outputs)), [metric])]


@pytest.mark.parametrize("name", METRICS)
def test_every_metric_scores_empty_and_odd_summaries_under_its_own_keys(name, from_hub):
    metric = from_hub(load_metric, name)
    found = scores(metric, BRIDGE, ["", "?!", "河水上涨。", "The council approved a bridge."], ("A bridge is coming.",))
    assert all(list(one) == list(metric.columns) and all(score >= 0 for score in one.values()) for one in found)
    assert all(key.startswith(name) for key in metric.columns) and metric.signature.startswith(name)
    first = next(iter(metric.columns))
    assert first in (name, "rouge1") and (name == "repetition" or found[0][first] == 0 < found[-1][first])


def test_copying_is_gruskys_coverage_density_and_compression():
    """The paper's own example: of ten words, seven are in two fragments, of three and of four."""
    (found,) = scores(load_metric("copying"), "A b c x d e f g y a b z.", ["a B c, one d e f g two three"])
    assert list(found.values()) == pytest.approx([70, 2.5, 1.2, 100 * 4 / 9])


def test_a_fragment_is_the_longest_run_and_not_the_first():
    tracer = Tracer(Document.from_text("The dam held. Later the dam broke open."))
    assert list(tracer.fragments(["the", "dam", "broke", "twice"])) == [(0, 4, 3)]
    assert (tracer.place(4), tracer.is_new("twice"), tracer.is_new("dams")) == ((1, 1), True, False)


def test_an_extract_is_wholly_copied_and_supported_without_asking_the_model(monkeypatch):
    text = samples()["Meeting"].article
    summary = summarizers.load("lexrank").summarize(text).text
    monkeypatch.setattr(METRICS["support"], "load", None)
    assert scores(METRICS["support"](), text, [summary]) == [{"support": 100, "support_sentences": 100}]
    assert scores(load_metric("copying"), text, [summary])[0]["copying"] == 100


def test_coverage_is_the_expected_f1_that_wordcover_maximizes(news):
    metric, document = load_metric("coverage"), Document.from_text(news)
    best = summarizers.load("wordcover").summarize(news, readable=False)
    closing = "\n".join(sentence.line for sentence in document.sentences[-3:])
    own, last, twice, other = (
        one["coverage"]
        for one in scores(metric, news, [best.text, closing, f"{best.text}\n{best.text}", "Zebras graze."])
    )
    assert own > max(last, twice) and other == 0
    assert (
        100 * best.sets[0].score < own < 125 * best.sets[0].score
    )  # the search gives a fifth of its weight to bigrams


def test_bertscore_gives_the_figures_of_the_bert_score_package(from_hub):
    """From bert-score 0.3.13, as F1, precision and recall, with model_type="distilbert-base-uncased"."""
    summaries = ["The council approved a new bridge over the river.\nWork starts in May.", "Cats sleep."]
    references = (
        "A bridge was approved on Monday, and building begins next spring.",
        "Councillors voted for the river crossing.",
    )
    found = scores(from_hub(load_metric, "bertscore"), BRIDGE, summaries, references)
    expected = [82.44, 81.78, 85.39, 66.40, 67.57, 65.27]
    assert [score for one in found for score in one.values()] == pytest.approx(expected, abs=0.01)


def test_support_tells_a_paraphrase_from_a_wrong_fact(from_hub):
    true, false = "The new bridge will cost $12 million.", "The council rejected the new bridge."
    alone, both = scores(from_hub(load_metric, "support"), BRIDGE, [true, f"{true} {false}"])
    assert (alone["support_sentences"], both["support_sentences"]) == (100, 50)
    assert both["support"] == pytest.approx(alone["support"] / 2, abs=2)


def test_a_metric_takes_another_model_and_refuses_one_that_does_not_fit(tiny_bert):
    metric = load_metric(f"bertscore:{tiny_bert}")
    assert str(tiny_bert) in metric.signature
    assert scores(metric, BRIDGE, ["ka mo " * 99], ("ka mo " * 99,))[0]["bertscore"] == pytest.approx(100, abs=1e-3)
    for name, cause in {
        f"support:{tiny_bert}": 'the label "entailment"',
        "coverage:lstm-seqlab": "needs a wordcover checkpoint",
        "rouge:x": "runs no model",
        "bleu": "choose from rouge, bertscore",
    }.items():
        with pytest.raises(InputError, match=cause):
            load_metric(name)


STATEMENTS = ["The council has agreed to pay for a new bridge over the river.", "Work on it will start in May."]


@pytest.mark.parametrize(
    "summary",
    [
        "{} {}",
        "{}\n{}",
        "Summary:\n{} {}",
        "**Summary:**\n\n- {}\n- {}",
        "1. {}\n2. {}",
        "The council has agreed to pay for a new\nbridge over the river. Work on it will\nstart in May.",
    ],
)
def test_a_written_summary_has_the_same_statements_however_it_is_laid_out(summary):
    assert Tracer(Document.from_text(BRIDGE)).statements(summary.format(*STATEMENTS)) == STATEMENTS

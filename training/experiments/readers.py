"""What ROUGE on news doesn't show: the main point, summaries that stand alone, a fitting length, and other genres."""

from collections.abc import Iterator
from statistics import fmean, median

import numpy as np

from summarizers.evaluation import tables
from summarizers.evaluation.metrics.rouge import rouge
from summarizers.evaluation.readers import read_annotated, reader_scores
from summarizers.evaluation.results import Column, Row, Table
from summarizers.evaluation.settings import SentenceCounts
from summarizers.models.base import Summarizer
from summarizers.models.length import DEFAULT_SENTENCES
from summarizers.registry import DEFAULT_MODEL
from summarizers.text.document import Document
from training.cache import file_hash
from training.experiments import corpora, store
from training.experiments.corpora import HeldOut
from training.experiments.lab import Lab

ANNOTATED = "readers/gum.jsonl.gz"
_LABELLED = "domains/aclsum/test.jsonl.gz"  # Its human_labels has a 0 or 1 for each line of the article.
_BASELINES = ("lead", "lexrank")
_MOST_WORDS = 300
_CORPUS = {"corpus": Column("Corpus")} | tables.ARTICLES


def readers(lab: Lab) -> dict[str, Table]:
    own = lab.jobs(SentenceCounts())  # this also notes which checkpoints are measured
    genres, headlines = corpora.genres(lab.data), corpora.headlines(lab.data)
    found = {"readers": _reader_measures(lab)}
    if (lab.data / _LABELLED).is_file():
        found["picks"] = _labelled_picks(lab)
    if DEFAULT_MODEL not in own:
        return found
    if runs := [lab.run(corpus, {"own": {DEFAULT_MODEL: own[DEFAULT_MODEL]}})["own"] for corpus in headlines + genres]:
        found["lengths"] = _own_lengths(runs)
    if rows := [*(_at_reference_length(lab, corpus) for corpus in genres), *_at_sentence_count(lab)]:
        found["genres"] = _against_baselines(rows)
    return found


def _reader_measures(lab: Lab) -> Table:
    annotated = read_annotated(lab.data / ANNOTATED)
    lab.note(lab.data / ANNOTATED, [file_hash(lab.data / ANNOTATED)[:16]], len(annotated))
    pairs = [(Document.from_text(one.text), one) for one in annotated]
    measures = {
        "main_point": Column("Has the main point (%)", 0),
        "stray_pronouns": Column("Has a stray pronoun (%)", 0),
        "salient_entities": Column("Salient entities (%)", 0),
        "words": Column("Words", 0),
    }
    rows = [
        {"model": name}
        | tables.estimates(
            measures, [reader_scores(model.summarize(text, DEFAULT_SENTENCES), one) for text, one in pairs]
        )
        for name, model in lab.models.items()
        if "reference" not in model.options
    ]
    method = (
        f"Three sentences from each of {len(pairs)} documents of the GUM corpus, judged by its annotators' work. "
        "The main point is the sentence at the root of the discourse tree. A stray pronoun stands for something that "
        "the document has named by then, but the summary has not. Salient entities is the share of the document's "
        "salience that is held by the entities that the summary names."
    )
    return Table("The reader's measures", method, tables.MODEL | measures, rows)


def _labelled_picks(lab: Lab) -> Table:
    def share(model: Summarizer, row: Row) -> list[float]:
        summary = model.summarize(row["article"], DEFAULT_SENTENCES)
        starts = [summary.document.sentences[index].start for index in summary.indices]
        return [100 * fmean(row["human_labels"][row["article"].count("\n", 0, start)] for start in starts)]

    papers = lab.json_lines(lab.data / _LABELLED)
    rows = [
        {"model": name} | tables.estimates(["labelled"], [share(model, paper) for paper in papers])
        for name, model in lab.models.items()
        if name in (DEFAULT_MODEL, *_BASELINES)
    ]
    method = (
        f"The share of three picks that ACLSum's annotators labelled as belonging in a summary, over {len(papers)} "
        "papers. A pick takes the label of the line that it starts on."
    )
    return Table("Against people's picks", method, tables.MODEL | {"labelled": Column("Labelled picks (%)", 1)}, rows)


def _own_lengths(runs: list[tables.Run]) -> Table:
    rows = []
    for run in runs:
        records = run.records[DEFAULT_MODEL]
        rows.append(
            {"corpus": run.corpus, "articles": len(records)}
            | {"article_words": median(len(article.text.split()) for article in run.articles)}
            | {"words": median(record.words for record in records)}
            | tables.estimates(["opening"], [[100 * (0 in record.places)] for record in records])
        )
    columns = {"article_words": Column("Words an article", 0), "words": Column("Words a summary", 0)}
    method = "The medians when no length is asked for, and how often the summary has the article's first sentence."
    columns |= {"opening": Column("Has the opening (%)", 0)}
    return Table(f"The length that {DEFAULT_MODEL} chooses", method, _CORPUS | columns, rows)


def _at_reference_length(lab: Lab, corpus: HeldOut) -> Row:
    articles = corpus.articles[: store.CHUNK if lab.preset == "quick" else None]
    words = min(_MOST_WORDS, round(median(len(article.references[0].split()) for article in articles)))
    models = [lab.models[name] for name in (DEFAULT_MODEL, *_BASELINES)]
    scores = []
    for article in articles:
        document = Document.from_text(article.text)
        summaries = (model.summarize(document, words=words).text for model in models)
        scores.append([rouge(summary, article.references, ["rouge1"])[0] for summary in summaries])
    return _comparison(corpus, f"{words} words", np.array(scores))


def _at_sentence_count(lab: Lab) -> Iterator[Row]:
    for corpus in lab.domains:
        jobs = lab.jobs(SentenceCounts(corpus.sentences))
        (run,) = lab.run(corpus, {"": {name: jobs[name] for name in (DEFAULT_MODEL, *_BASELINES)}}).values()
        scores = np.array([[record.scores["rouge1"] for record in records] for records in run.records.values()]).T
        yield _comparison(corpus, f"{corpus.sentences} {'sentence' if corpus.sentences == 1 else 'sentences'}", scores)


def _comparison(corpus: HeldOut, length: str, scores: np.ndarray) -> Row:
    """Return a corpus's row. `scores` is (article, model), with the default model first and then the baselines."""
    values = np.hstack([scores[:, :1], scores[:, :1] - scores[:, 1:]])
    keys = ["rouge1", *(f"over_{name}" for name in _BASELINES)]
    return {"corpus": corpus.title, "articles": len(scores), "length": length} | tables.estimates(keys, values)


def _against_baselines(rows: list[Row]) -> Table:
    columns = {"length": Column("Length asked"), "rouge1": Column("ROUGE-1", 2)}
    columns |= {"over_lead": Column("Over Lead", 2, True), "over_lexrank": Column("Over LexRank", 2, True)}
    method = (
        "ROUGE-1 F1 on each test split, with the paired differences from the two baselines. A limit in words is the "
        f"median length of the corpus's references, up to {_MOST_WORDS}."
    )
    return Table(f"{DEFAULT_MODEL} beyond CNN/DailyMail", method, _CORPUS | columns, rows)

"""Any system through sumlens evaluate: hf:, py: and saved summaries, and the ways to take the figures away."""

import csv
import json
import shutil
import sys

import pytest

from sumlens.samples import samples
from summarizers.corpora.corpus import Article
from summarizers.evaluation.records import Batch
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems import load_system

ROWS = [
    {"id": "a", "article": "Rain fell. Roads shut. Cats slept. Dogs ran.", "summary": "Rain fell."},
    {"id": "b", "article": "Wind blew. Trees fell. Cats slept. Dogs ran.", "summary": "Trees fell."},
]
MODULE = """
def second(text):
    print("thinking")
    return text.split(". ")[1] + "."

def nothing(text):
    pass

def broken(text):
    raise TimeoutError("no answer")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch, jsonl):
    """The working folder, with corpus.jsonl and mine.py."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    jsonl(ROWS)
    (tmp_path / "mine.py").write_text(MODULE)
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.fixture
def evaluate(sumlens, folder):
    return lambda *arguments: json.loads(sumlens("evaluate", "corpus.jsonl", *arguments, "--json")[1])


def written(system, texts):
    return Batch([Article(1, text, (), None, "") for text in texts]).summarize(system)


def test_an_abstractive_model_writes_what_transformers_does_one_article_at_a_time(tiny_bart):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    texts = ["ka mo " * 50, "a cat.", "mo mo\n\nka dog ran.", "zebras graze."]
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(tiny_bart), AutoTokenizer.from_pretrained(tiny_bart)
    inputs = (tokenizer(text, truncation=True, max_length=64, return_tensors="pt").input_ids for text in texts)
    outputs = (model.generate(ids, **model.config.task_specific_params["summarization"])[0] for ids in inputs)
    expected = [tokenizer.decode(ids, skip_special_tokens=True) for ids in outputs]
    for _ in range(2):  # the second shares the first's network
        records = written(load_system(f"hf:{tiny_bart}", EvalSettings()), texts)
        assert [record.text for record in records] == expected and len(set(expected)) > 2
        assert [record.words_read for record in records] == [62, None, None, None]


def test_t5_gets_its_prefix_and_writes_a_summary(from_hub):
    article = " ".join(samples()["News"].article.split()[:150])
    (record,) = written(from_hub(load_system, "hf:google-t5/t5-small", EvalSettings()), [article])
    own = record.text.lower().split()
    assert 15 < len(own) < 100 and sum(word in article.lower() for word in own) > 0.8 * len(own)
    assert (record.picks, record.words_read) == ([], None)


def test_a_cut_is_reported(sumlens, jsonl, tiny_bart):
    corpus = jsonl([{"article": text, "summary": "ka"} for text in ("ka mo " * 50, "ka mo.")])
    status, _, errors = sumlens("evaluate", corpus, "-m", f"hf:{tiny_bart}", "--workers", 1)
    assert status == 0 and "could read only the start of 1 of 2 articles: about 62 words of each" in errors


def test_a_models_own_code_is_never_run(sumlens, folder, tiny_bart, tiny_bert):
    custom = shutil.copytree(tiny_bart, folder / "custom")
    classes = {"AutoConfig": "own.Config", "AutoModelForSeq2SeqLM": "own.Model"}
    (custom / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (custom / "own.py").write_text("open('ran', 'w')")
    assert "needs code of its own" in sumlens("evaluate", "corpus.jsonl", "-m", "hf:custom")[2]
    assert not (folder / "ran").exists()
    assert "is a bert model" in sumlens("evaluate", "corpus.jsonl", "-m", f"hf:{tiny_bert}")[2]


def test_a_function_is_scored_and_what_it_prints_stays_out_of_the_results(evaluate):
    (row,) = evaluate("-m", "py:mine:second", "-n", 1)
    assert (row["model"], row["rouge1"], row["versus_lead"]["rouge1"]) == ("py:mine:second", 50, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-m py:mine:nothing", "line 1: py:mine:nothing returned NoneType, not text"),
        ("-m py:mine:broken", "line 1: py:mine:broken raised TimeoutError: no answer"),
        ("-m py:mine:absent", "Cannot load py:mine:absent: AttributeError"),
        ("-m py:mine.py:second", "as py:mine:summarize for mine.py"),
        ("-m hf:", "A name must follow"),
        ("-m lead --metric bleu", "Unknown metric 'bleu'"),
        ("-m lead --against nobody", "Unknown model 'nobody'"),
        ("-m lead --per-article corpus.jsonl", "is not what --per-article writes"),
        ("--predictions mine.py", "mine.py has 10 lines, and there are 2 rows"),
    ],
)
def test_refusals(sumlens, folder, arguments, cause):
    status, out, errors = sumlens("evaluate", "corpus.jsonl", *arguments.split())
    assert (status, out, errors.count("\n")) == (1, "", 1) and cause in errors


def test_the_app_takes_no_function(sumlens):
    assert "--system takes hf:NAME" in sumlens("app", "--system", "py:os:system")[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("out.txt", b"Rain fell.\nTrees fell.\n"),
        ("out.txt", "Rain fell.\r\nTrees fell.\r\n\r\n".encode("utf-16")),
        ("out.hypo", b"<t> Rain </t> <t> fell . </t>\nTrees<n>fell."),
        ("out.txt", b"id\tsummary\nb\tTrees fell.\na\tRain fell.\n"),
        ("out.txt", b'{"id": "b", "summary": "Trees fell."}\n{"id": "a", "summary": "Rain fell."}\n'),
    ],
)
def test_saved_summaries_as_people_keep_them(evaluate, folder, name, content):
    (folder / name).write_bytes(content)
    assert evaluate("--predictions", name)[0]["rouge1"] == 100


def test_a_line_follows_its_row_past_one_that_is_left_out(evaluate, folder, jsonl):
    jsonl([ROWS[0], {"article": "", "summary": "None."}, ROWS[1]])
    (folder / "out.txt").write_text("Rain fell.\n\nTrees fell.\n")
    assert [evaluate("--predictions", "out.txt", *more)[0]["rouge1"] for more in ([], ["--limit", 1])] == [100, 100]


def test_batch_refuses_the_repeated_id_that_evaluate_would(sumlens, jsonl, tmp_path):
    status, _, errors = sumlens("batch", jsonl([*ROWS, ROWS[0]]), "-o", tmp_path / "out.jsonl", "-m", "lead")
    assert status == 1 and "line 3: a second article with id 'a'" in errors
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize("against", ["out", "out.txt", "./out.txt"])
def test_against_a_file_by_its_name_or_path(evaluate, folder, against):
    (folder / "out.txt").write_text("Rain fell.\nTrees fell.\n")
    lead, saved = evaluate("-m", "lead", "-n", 1, "--predictions", "out.txt", "--against", against)
    assert (lead["against"], lead["versus"]["rouge1"], lead["versus"]["intervals"]["rouge1"]) == ("out", -50, [-100, 0])
    assert (saved["versus"]["rouge1"], saved["versus_lead"]["rouge1"]) == (0, 50)


def test_against_a_system_that_was_not_named_adds_it_and_twins_get_two_names(evaluate):
    rows = evaluate("-m", "lead", "-m", "lead", "-n", 1, "--against", "oracle")
    assert [(row["model"], row["versus"]["rouge1"]) for row in rows] == [
        ("lead", -50),
        ("lead (2)", -50),
        ("oracle", 0),
    ]


def test_each_metric_has_its_keys_its_interval_and_its_part_of_the_signature(evaluate, folder):
    asked = ["-m", "lead", "-m", "py:mine:second", "-n", 1, "--metric", "rouge", "--metric", "copying"]
    for _ in range(2):  # the second replaces the first's file
        lead, _ = evaluate(*asked, "--per-article", "each.jsonl")
    assert (lead["copying"], lead["copying_compression"], lead["intervals"]["copying"]) == (100, 4, [100, 100])
    assert "|references:best|copying:" in lead["signature"]
    lines = list(map(json.loads, (folder / "each.jsonl").read_text().splitlines()))
    assert [(line["id"], line["model"], line["rouge1"], line["summary"]) for line in lines] == [
        ("a", "lead", 100, "Rain fell."), ("a", "py:mine:second", 0, "Roads shut."),
        ("b", "lead", 0, "Wind blew."), ("b", "py:mine:second", 100, "Trees fell."),
    ]  # fmt: skip


def test_a_corpus_without_summaries_gets_the_metrics_that_need_none(sumlens, jsonl):
    corpus = jsonl([{"article": row["article"], "gist": row["summary"]} for row in ROWS])
    status, out, errors = sumlens("evaluate", corpus, "-m", "lead")
    assert status == 0 and "(article, gist) holds summaries, name it with --summary-column" in errors
    assert all(text in out for text in ("Coverage over Lead", "Density", "REP-3", "Coverage favours wordcover"))
    for more in (["--metric", "rouge"], ["-m", "oracle"], ["--summary-column", "gits"]):
        assert "Name the summary column" in sumlens("evaluate", corpus, *more)[2]


def test_tables_for_a_spreadsheet_a_page_and_a_paper(sumlens, folder):
    name = "=my_system|50%.txt"
    (folder / name).write_text("Rain fell.\nTrees fell.\n")

    def table(form):
        return sumlens("evaluate", "corpus.jsonl", "--predictions", name, "-n", 1, "--format", form)[1].splitlines()

    (row,) = csv.DictReader(table("csv"))
    assert (row["model"], row["rouge1"], row["rouge1_gain_low"]) == ("'=my_system|50%", "100.0", "0.0")
    assert table("markdown")[2].startswith(r"| =my\_system\|50% | 100.00 [100.00, 100.00] |")
    assert table("latex")[4].startswith(r"=my\_system\textbar{}50\% & 100.00 [100.00, 100.00] &")
    assert json.loads("".join(table("json")))[0]["rouge1"] == 100


def test_empty_summaries_are_counted_and_a_misplaced_option_is_named(sumlens, jsonl):
    corpus = jsonl([{"id": number, "article": "The dam broke.", "summary": "A dam broke."} for number in (1, 2)])
    saved = jsonl([{"id": 1, "summary": ""}, {"id": 2, "summary": "A dam."}], "mine.jsonl")
    assert "Empty summaries from mine: 1 of 2." in sumlens("evaluate", corpus, "--predictions", saved)[2]
    assert "add --metric rouge" in sumlens("evaluate", corpus, "-m", "lead", "--metric", "copying", "--bytes", 75)[2]
    assert "only sumlens evaluate" in sumlens("batch", corpus, "-o", saved.with_name("out.jsonl"), "-m", "py:a:b")[2]

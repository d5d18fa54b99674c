import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from sumlens.commands import experiment
from summarizers import InputError, registry
from summarizers.evaluation.published import beside, published
from summarizers.evaluation.records import Record
from summarizers.evaluation.results import SHIPPED, checkpoint_hash, read_results, result_names, write_results
from summarizers.text.document import TEXT_VERSION
from training.experiments import corpora, store
from training.experiments.catalogue import EXPERIMENTS
from training.experiments.main import training_sizes


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_shipped_results_say_which_checkpoints_and_text_version_they_are_of(name):
    """A figure may be of an earlier checkpoint. The pages then say so, from these stamps."""
    results = read_results(name)
    assert 1 <= results.text_version <= TEXT_VERSION
    assert set(results.checkpoints) <= set(registry.checkpoints_in(registry.SHIPPED))
    assert bool(results.checkpoints) == (not EXPERIMENTS[name].trains and name != "position-genres")
    assert bool(results.recipes) == EXPERIMENTS[name].trains
    assert "/" not in results.command


def test_every_shipped_file_has_an_experiment():
    assert set(result_names()) == set(EXPERIMENTS)


def test_published_figures_stand_beside_ours_at_the_same_count():
    main = read_results("main")
    rows = {(row["model"], row["sentences"]): row for row in beside(main)}
    assert [rows["lead", count]["published_rouge1"] for count in ("2 or 3", "3")] == [40.11, 40.34]
    assert rows["lstm-pointer", "2 or 3"]["training"] < rows["lstm-pointer", "2 or 3"]["published_training"]
    ours = {row["model"] for row in main.tables["scores"].rows}
    figures = {(figure["model"], figure["sentences"]) for paper in published() for figure in paper.figures}
    assert set(rows) == {figure for figure in figures if figure[0] in ours}


def test_all_experiments_agree_with_evaluate_and_hold_no_text_or_path(sumlens, data, tmp_path):
    status, printed, errors = sumlens("experiment", "all", "--data", data, "--out", "out")
    names = ["main", "position-bias", "repetition", "sentence-length", "ablation"]
    assert status == 0 and printed.split() == [str(Path("out", f"{name}.json")) for name in names]
    assert "Skipped: shuffle needs cnndm/train*" in errors
    word = json.loads((data / "cnndm/test.jsonl").read_text().splitlines()[0])["summary"].split()[1]
    for path in [*Path("out").iterdir(), *(tmp_path / "cache").rglob("*.json")]:
        assert word not in path.read_text() and str(tmp_path) not in path.read_text()

    main = read_results("main", Path("out"))
    assert main.command == "sumlens experiment main --data corpora --preset cpu"
    assert {one["corpus"]: one["articles"] for one in main.data} == {
        "cnndm": 12, "domains/bbc": 8, "cnndm-outputs/copier.jsonl": 12,
    }  # fmt: skip
    rows = {(row["corpus"], row["sentences"], row["model"]): row for row in main.tables["scores"].rows}
    for key, folder, count in [
        (("CNN/DailyMail", "3", "lstm-pointer"), "cnndm", ["-n", "3"]),
        (("CNN/DailyMail", "2 or 3", "lstm-pointer"), "cnndm", ["-n", "cnn=2,dailymail=3"]),
        (("CNN/DailyMail", "own", "oracle"), "cnndm", []),
        (("BBC", "1", "lstm-pointer"), "domains/bbc", ["-n", "1"]),
    ]:
        (expected,) = json.loads(sumlens("evaluate", data / folder, "-m", key[2], *count, "--json")[1])
        for metric in ("rouge1", "rouge2", "rougeLsum"):
            for name, estimate in ((metric, expected), (f"{metric}_gain", expected["versus_lead"])):
                found = [rows[key][name + end] for end in ("", "_low", "_high")]
                assert found == pytest.approx([estimate[metric], *estimate["intervals"][metric]], abs=2e-4)
    assert rows["CNN/DailyMail", "own", "copier"]["rouge1"] == 100
    assert (rows["CNN", "3", "lead"]["articles"], rows["Daily Mail", "3", "lead"]["articles"]) == (4, 8)
    assert [row["model"] for row in main.tables["models"].rows if row["ms"] > 0] == ["lstm-pointer", "lead"]

    lengths = read_results("sentence-length", Path("out")).tables["lengths"].rows
    assert [(row["pick"], row["words"]) for row in lengths if row["model"] == "lead"] == [(k, 7) for k in range(1, 7)]
    sizes = read_results("position-bias", Path("out")).tables["corpora"].rows
    assert [(row["corpus"], row["article_sentences"]) for row in sizes] == [("CNN", 8), ("Daily Mail", 8), ("BBC", 8)]


def test_the_readers_experiment_scores_annotations_lengths_and_genres(sumlens, data, monkeypatch):
    assert "needs readers/gum.jsonl.gz" in sumlens("experiment", "readers", "--data", data)[2]
    monkeypatch.setattr(registry, "available", lambda: ["wordcover", "lead", "lexrank", "oracle"])
    text = "The dam broke. Roads flooded. Schools shut. The army came."
    rows = [{"article": text, "main_point": span, "mentions": [], "salience": {}} for span in ([0, 14], [44, 58])]
    (data / "readers").mkdir()
    (data / "readers/gum.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    shutil.copytree(data / "domains/bbc", data / "genres/wikipedia")
    sumlens("experiment", "readers", "--data", data, "--out", "out")
    tables = read_results("readers", Path("out")).tables
    measured = {row["model"]: (row["main_point"], row["words"]) for row in tables["readers"].rows}
    assert list(measured) == ["wordcover", "lead", "lexrank"] and measured["lead"] == (50, 7)
    assert [(row["corpus"], row["article_words"]) for row in tables["lengths"].rows] == [("Wikipedia", 56)]
    lengths = [(row["corpus"], row["length"]) for row in tables["genres"].rows]
    assert lengths == [("Wikipedia", "21 words"), ("BBC", "1 sentence")]


def test_more_kinds_of_text_cost_only_the_baselines(sumlens, data):
    assert "needs genres/NAME/test* or headlines" in sumlens("experiment", "position-genres", "--data", data)[2]
    for folder in ("genres/wikipedia", "headlines/bbc"):
        shutil.copytree(data / "domains/bbc", data / folder)
    sumlens("experiment", "position-genres", "--data", data, "--out", "out")
    results = read_results("position-genres", Path("out"))
    assert (results.checkpoints, results.text_version) == ({}, TEXT_VERSION)
    assert [(row["corpus"], row["sentences"]) for row in results.tables["corpora"].rows] == [
        ("Wikipedia", "3"), ("Uncut BBC", "1"),
    ]  # fmt: skip
    assert {row["model"] for row in results.tables["positions"].rows} == {"lead", "lexrank", "oracle"}


def test_a_variant_is_paired_with_the_model_that_it_started_from(sumlens, data, tmp_path, monkeypatch):
    for name, source in {"lstm-pointer": "lstm-pointer", "lstm-pointer-rl": "deepchannel"}.items():
        shutil.copytree(registry.SHIPPED / source, tmp_path / "shipped" / name)
    monkeypatch.setattr(registry, "SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(registry, "available", lambda: ["lstm-pointer", "lstm-pointer-rl", "lead"])
    sumlens("experiment", "main", "--data", data, "--out", "out")
    tables = read_results("main", Path("out")).tables
    (pair,), (base, variant) = tables["pairs"].rows, tables["scores"].rows[:2]
    assert (pair["model"], pair["sentences"], pair["against"]) == ("lstm-pointer-rl", "3", "lstm-pointer")
    assert pair["rouge1"] == pytest.approx(variant["rouge1"] - base["rouge1"], abs=2e-4) != 0


def test_training_size_counts_the_checkpoint_that_a_model_started_from():
    def card(**sizes):
        return {"data": [{"corpus": corpus, "train": size} for corpus, size in sizes.items()]}

    assert training_sizes(card(news=80) | {"start": card(news=300, talk=20)}) == {"news": 300, "talk": 20}


def test_only_a_full_run_on_the_same_corpora_renews_the_shipped_file(sumlens, data, tmp_path, monkeypatch):
    shipped = tmp_path / "shipped"
    monkeypatch.setattr(experiment, "SHIPPED", shipped)

    def written(*more):
        return Path(sumlens("experiment", "repetition", "--data", data, *more)[1].strip()).parent

    shutil.copytree(SHIPPED, shipped)
    assert written() == Path("runs/results")
    assert written("--out", shipped) == shipped
    assert written("--preset", "quick") == Path("runs/results")
    assert written() == shipped


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mian", "--data", "corpora"], "Unknown experiment 'mian': choose from main, "),
        (["main", "--data", "corpora/cnndm"], "not a folder of corpora: it needs cnndm/test*"),
        (["main", "knowledge", "--data", "corpora"], "knowledge needs cnndm/train*, and one file glove/*.txt or"),
        (["main", "--data", "corpora", "--set", "seed=1"], "main trains nothing"),
        (["shuffle", "--data", "corpora", "--set", "epoch=1"], "did you mean epochs?"),
        (["main", "--data", "nowhere"], "not a folder of corpora"),
        (["main", "--data", "corpora", "--out", "."], "main.json is not a results file"),
    ],
)
def test_refusals(sumlens, data, arguments, message):
    Path("main.json").write_text('{"mine": 1}')
    status, _, errors = sumlens("experiment", *arguments)
    assert status == 1 and message in errors and errors.count("\n") == 1
    assert Path("main.json").read_text() == '{"mine": 1}'


def test_a_results_file_round_trips_and_a_newer_one_is_refused(tmp_path):
    results = replace(read_results("position-bias"), name="copy")
    path = write_results(results, tmp_path)
    assert read_results("copy", tmp_path) == results
    path.write_text(path.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(InputError, match="has format 2"):
        read_results("copy", tmp_path)


def counting(name, calls, stop_at=None):
    def record(article):
        if article.id == stop_at:
            raise KeyboardInterrupt
        calls.append((name, article.id))
        return Record({}, [], [], [], int(article.id[1:]), 0)

    return store.Job((name,), lambda batch: list(map(record, batch.articles)))


def test_a_stopped_run_resumes_and_a_new_model_costs_only_itself(data):
    corpus, calls = corpora.news(data), []
    with pytest.raises(KeyboardInterrupt):
        store.records(corpus, 12, [counting("old", [], stop_at="n7")])
    old, new = store.records(corpus, 12, [counting("old", calls), counting("new", calls)])
    assert [record.sentences for record in old] == [record.sentences for record in new] == list(range(12))
    assert [article for name, article in calls if name == "old"] == [f"n{n}" for n in range(5, 12)]


def test_two_runs_at_once_share_the_work(data):
    corpus, calls = corpora.news(data), []
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: store.records(corpus, 12, [counting("one", calls)]), range(2))
    assert first == second and len(calls) == 12


def test_a_checkpoints_hash_follows_its_weights_and_config(tmp_path):
    folder = shutil.copytree(registry.SHIPPED / "transformer-seqlab", tmp_path / "copy")
    before, card = checkpoint_hash(folder), folder / "checkpoint.json"
    card.write_text(card.read_text().replace('"beta": 1.0', '"beta": 0.0'))
    trained = registry.checkpoints_in(registry.SHIPPED)
    hashes = {checkpoint_hash(folder), *(checkpoint_hash(registry.SHIPPED / name) for name in trained)}
    assert before in hashes and len(hashes) == len(trained) + 1


def test_a_cached_chunk_that_was_cut_short_is_made_again(data, tmp_path):
    corpus, calls = corpora.news(data), []
    whole = store.records(corpus, 12, [counting("one", [])])
    (chunk,) = (tmp_path / "cache").rglob("5-10.json")
    chunk.write_bytes(chunk.read_bytes()[:-9])
    assert store.records(corpus, 12, [counting("one", calls)]) == whole and len(calls) == 5


def test_queries_and_attention_are_measured_from_their_own_files(sumlens, data):
    article = "The council met on Monday. It approved a new bridge over the river. The mayor opened a school in May."
    asked = [{"query": "Who opened the school?", "summary": "The mayor opened a school in May."}]
    news = {"article": article, "summary": "A new bridge over the river was approved.\nThe mayor opened a new school."}
    for name, row in {"queries/mine/test": {"article": article, "queries": asked}, "cnndm-raw/valid": news}.items():
        (data / name).parent.mkdir(parents=True)
        (data / f"{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    assert sumlens("experiment", "queries", "attention", "--data", data, "--out", "out")[0] == 0
    (row,) = read_results("queries", Path("out")).tables["queries"].rows
    assert (row["corpus"], row["queries"], row["length"]) == ("mine", 1, 100) and row["rouge1"] > 50
    rows = {row["measure"]: row for row in read_results("attention", Path("out")).tables["attention"].rows}
    assert rows["Sharpness if attention were even"]["with"] == 0.5
    assert rows["Covered, for a source"]["with"] > rows["Covered, for any other sentence"]["with"]

import json
import os
import random
from collections import Counter
from pathlib import Path
from string import ascii_lowercase

import pytest
import torch
from hypothesis import settings

import summarizers
from sumlens.cli import main
from sumlens.samples import samples
from summarizers import registry
from summarizers.models import pretrained
from summarizers.text.vocabulary import Vocabulary

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def news():
    return samples()["News"].article


@pytest.fixture(scope="session")
def web_page():
    return (Path(__file__).parent / "cases" / "web-page-paste.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session", params=[name for name in summarizers.available() if name != "oracle"])
def model(request):
    """Each model that needs nothing but the text."""
    model = summarizers.load(request.param)
    try:
        model.summarize("This fetches the encoder, for a model that has one.")
    except summarizers.InputError as error:
        if os.environ.get("SUMLENS_REQUIRE_HUB") or not model.download_notice():
            raise
        pytest.skip(str(error))
    return model


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of an untrained encoder that spells words out, and reads 64 wordpieces at most."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        ".",
        "ka",
        "mo",
        *ascii_lowercase,
        *(f"##{c}" for c in ascii_lowercase),
    ]
    BertTokenizer({piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 5, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bart(tiny_bert, tmp_path_factory):
    """The folder of an untrained abstractive model, which reads 64 wordpieces at most and writes with three beams."""
    from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration

    folder, tokenizer = tmp_path_factory.mktemp("bart"), AutoTokenizer.from_pretrained(tiny_bert)
    tokenizer.save_pretrained(folder)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    config = BartConfig(
        vocab_size=len(tokenizer), d_model=16, max_position_embeddings=64, init_std=0.5, pad_token_id=0, bos_token_id=2,
        eos_token_id=3, decoder_start_token_id=2, forced_eos_token_id=None,
        task_specific_params={"summarization": {"num_beams": 3, "min_length": 8, "max_length": 12}},
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )  # fmt: skip
    torch.manual_seed(0)
    BartForConditionalGeneration(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def from_hub():
    """Calls what loads a model from the hub. Where that can't be reached the test is skipped, but not in CI."""

    def load(function, *arguments):
        try:
            return function(*arguments)
        except summarizers.InputError as error:
            if os.environ.get("SUMLENS_REQUIRE_HUB") or "Cannot download" not in str(error):
                raise
            pytest.skip(str(error))

    return load


@pytest.fixture
def own_bert(tiny_bert):
    """For a test that may move the encoder, which models share, to the meta device: that loses its weights."""
    yield tiny_bert
    pretrained._load_encoder.cache_clear()


@pytest.fixture
def vocabulary():
    torch.manual_seed(0)
    return Vocabulary.commonest(Counter("abcdefgh"), 100)


@pytest.fixture
def sumlens(capsys):
    """Run a command; return its exit status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="corpus.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    """Articles of eight sentences. The three that use a set of key words, wherever they are, make the summary."""
    folder = tmp_path_factory.mktemp("toy")
    chance = random.Random(0)
    key, filler = ([f"{start}{a}{b}" for a in "bdfgk" for b in "aou"] for start in ("ka", "mo"))

    def article():
        sentences = [
            (kind is key, " ".join(chance.sample(kind, 7)).capitalize() + ".") for kind in [key] * 3 + [filler] * 5
        ]
        chance.shuffle(sentences)
        return {
            "article": " ".join(text for _, text in sentences),
            "summary": "\n".join(text for is_key, text in sentences if is_key),
        }

    for split, count in (("train", 160), ("valid", 15), ("test", 20)):
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(article()) + "\n" for _ in range(count)))
    return folder


@pytest.fixture
def data(tmp_path, toy_corpus, monkeypatch):
    """A folder of corpora, in the working folder, with a cache of its own and few models."""
    rows = [json.loads(line) for line in (toy_corpus / "test.jsonl").read_text().splitlines()]
    news = [row | {"id": f"n{n}", "domain": "cnn" if n < 4 else "dailymail"} for n, row in enumerate(rows[:12])]
    outputs = [{"id": row["id"], "summary": row["summary"]} for row in news]
    for name, content in {"cnndm/test": news, "domains/bbc/test": rows[12:], "cnndm-outputs/copier": outputs}.items():
        path = tmp_path / "corpora" / f"{name}.jsonl"
        path.parent.mkdir(parents=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in content))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMLENS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(registry, "available", lambda: ["lstm-pointer", "lead", "oracle"])
    monkeypatch.setattr("training.experiments.store.CHUNK", 5)
    return tmp_path / "corpora"

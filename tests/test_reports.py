"""Kinds of fault that people have reported in other tools."""

import json
from pathlib import Path

import pytest

import summarizers
from summarizers.text.document import Document

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases" / "reports.jsonl").read_bytes().splitlines()]


def cases(*keys):
    return pytest.mark.parametrize("case", [c for c in CASES if c.keys() & set(keys)], ids=lambda case: case["name"])


@cases("sentences")
def test_sentences(case):
    assert [sentence.text for sentence in Document.from_text(case["text"]).sentences] == case["sentences"]


@cases("always_picked", "never_picked")
@pytest.mark.parametrize("name", ["wordcover", "lead", "lexrank"])
def test_summaries(case, name):
    summary = summarizers.load(name).summarize(case["text"], 3).text
    assert [part for part in case.get("always_picked", []) if part not in summary] == []
    assert [part for part in case.get("never_picked", []) if part in summary] == []

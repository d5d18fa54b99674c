import gzip
import json

import pytest

from summarizers import InputError
from summarizers.evaluation.readers import Annotated, Mention, read_annotated, reader_scores
from summarizers.summary import Step, Summary
from summarizers.text.document import Document

TEXT = "Mara built a boat. She sold it to Jon. Jon said he was glad."


def mention(word, entity, after=0):
    start = TEXT.index(word, after)
    return Mention(start, start + len(word), entity, word in ("She", "it", "he"))


MENTIONS = [
    *(mention("Mara", 1), mention("a boat", 2), mention("She", 1), mention("it", 2)),
    *(mention("Jon", 3), mention("Jon", 3, 39), mention("he", 3, 39)),
]


@pytest.mark.parametrize(
    ("picks", "expected"),
    [([0], (0, 0, 75, 4)), ([1], (100, 100, 25, 5)), ([0, 1], (100, 0, 100, 9)), ([2], (0, 0, 25, 5))],
)
def test_the_three_measures(picks, expected):
    summary = Summary("test", Document.from_text(TEXT), [0, 0, 0], [Step(pick, 0) for pick in picks], {}, [])
    assert reader_scores(summary, Annotated(TEXT, (19, 38), MENTIONS, {1: 4, 2: 2, 3: 2})) == expected


def test_annotations_are_read_or_refused_by_name(tmp_path):
    row = {"article": TEXT, "main_point": [19, 38], "mentions": MENTIONS, "salience": {"1": 4}}
    path = tmp_path / "gum.jsonl.gz"
    path.write_bytes(gzip.compress(json.dumps(row).encode()))
    assert read_annotated(path) == [Annotated(TEXT, (19, 38), MENTIONS, {1: 4})]
    path.write_bytes(gzip.compress(json.dumps({"article": TEXT}).encode()))
    with pytest.raises(InputError, match="main_point, mentions and salience"):
        read_annotated(path)

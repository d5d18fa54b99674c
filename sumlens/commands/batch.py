"""sumlens batch: a summary for every article of a corpus."""

import json
from argparse import Namespace

from tqdm import tqdm

from summarizers import InputError, load
from summarizers.evaluation.corpus import corpus_files, read_corpus
from summarizers.evaluation.counts import SentenceCounts
from summarizers.evaluation.scoring import Protocol
from summarizers.files import staged
from summarizers.registry import DEFAULT_MODEL


def run(arguments: Namespace) -> None:
    output = arguments.output
    if output.exists() and not output.is_file():
        raise InputError(f"{output} is not a plain file; give a file name for the summaries.")
    if output.exists() and any(map(output.samefile, corpus_files(arguments.corpus))):
        raise InputError(f"{output} is the corpus itself; give another name for the summaries.")
    if output.suffix.lower() == ".gz":
        raise InputError(f"batch writes plain JSON Lines; drop the .gz from {output}.")
    protocol = Protocol(SentenceCounts.parse(arguments.sentences), not arguments.keep_boilerplate)
    model = load(arguments.model or DEFAULT_MODEL)
    articles = read_corpus(arguments.corpus, need_references="reference" in model.options)
    with staged(output) as draft, draft.open("w", encoding="utf-8") as file:
        for article in tqdm(articles, unit=" articles", disable=None, leave=False):
            summary = protocol.summarize(model, article)
            print(json.dumps({"id": article.id, "summary": summary.text, "indices": summary.indices}), file=file)

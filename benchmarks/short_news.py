"""How often a summary of short news has the opening sentence, which usually tells the main story.

Each article is cut to its first sentences, boilerplate aside, and summarized at the model's default length and at two
sentences. XSum's reference is the sentence that opened the story: --reference-is-lead puts it back.
"""

import argparse
from pathlib import Path

import numpy as np

import summarizers
from summarizers.evaluation.corpus import Article, read_corpus
from summarizers.evaluation.rouge import rouge
from summarizers.text.document import Document

CUTS = (6, 12)  # sentences


def sentences_of(article: Article, reference_is_lead: bool) -> list[str]:
    document = Document.from_text(f"{article.references[0]}\n\n{article.text}" if reference_is_lead else article.text)
    skipped = document.skipped()
    return [sentence.line for index, sentence in enumerate(document.sentences) if index not in skipped]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-m", "--model", action="append", help="default: wordcover and lstm-seqlab")
    parser.add_argument("--reference-is-lead", action="store_true")
    arguments = parser.parse_args()
    articles = [article for path in arguments.files for article in read_corpus(path)]
    stories = [sentences_of(article, arguments.reference_is_lead) for article in articles]
    print(f"{len(articles):,} articles. Share of summaries with the first sentence (and ROUGE-1):")
    for name in arguments.model or ["wordcover", "lstm-seqlab"]:
        model = summarizers.load(name)
        for cut in CUTS:
            cells = []
            for count in (None, 2):
                summaries = model.summarize_many(["\n\n".join(story[:cut]) for story in stories], count)
                kept = np.mean([0 in summary.indices for summary in summaries])
                scores = [rouge(s.text, a.references, ["rouge1"]) for s, a in zip(summaries, articles, strict=True)]
                cells.append(f"{kept:4.0%} ({np.mean(scores):.2f}) at {count or 'its default length'}")
            print(f"{name}, first {cut:2} sentences: {'; '.join(cells)}")


if __name__ == "__main__":
    main()

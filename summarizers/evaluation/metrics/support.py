"""Whether the article entails each sentence of a summary, by a model of natural language inference.

The model reads each sentence beside the few sentences of the article that have its words. So its time does not grow
with the article, and no part of a long article is out of its reach.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import ClassVar

from summarizers.corpora.corpus import Article
from summarizers.errors import InputError
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.results import Column
from summarizers.evaluation.tracing import Tracer
from summarizers.hub import Pretrained, load_pretrained
from summarizers.text.document import Document
from summarizers.text.tokens import tokenize, words

SUPPORTED = 0.5  # the least chance of entailment at which a sentence counts as supported
SOURCES = 3  # sentences of the article


class Support(Metric):
    name = "support"
    description = (
        "Support is the chance that the article entails a sentence of the summary, by a language model, averaged over "
        "the sentences, from 0 to 100. A sentence copied whole gets 100, even if it misleads out of context."
    )
    columns: ClassVar = {"support": Column("Support", 1), "support_sentences": Column("Supported sentences (%)", 1)}
    downloads = True
    default_model = "cross-encoder/nli-deberta-v3-xsmall"

    @property
    def signature(self) -> str:
        return f"support:{self.model},{SOURCES}-sources"

    def load(self) -> Pretrained:
        pretrained = load_pretrained(self.model, "AutoModelForSequenceClassification", self.device)
        if _entailment(pretrained) is None:
            raise InputError(f'support needs a model with the label "entailment", and {self.model} has none.')
        return pretrained

    def score(self, article: Article, document: Document, summaries: Sequence[str]) -> list[list[float]]:
        split = Tracer(document).statements
        sentences = [[line for line in split(summary) if words(tokenize(line))] for summary in summaries]
        chances = self.chances(document, [line for lines in sentences for line in lines])
        found = ([chances[line] for line in lines] or [0.0] for lines in sentences)
        return [[100 * fmean(own), 100 * fmean(chance >= SUPPORTED for chance in own)] for own in found]

    def chances(self, document: Document, lines: Sequence[str]) -> dict[str, float]:
        """For each of these sentences, the chance that the article entails it."""
        tracer = Tracer(document)
        chances, premises = {}, {}
        for line in dict.fromkeys(lines):
            if tracer.is_whole_sentence(line):
                chances[line] = 1.0
            elif sources := tracer.sources(words(tokenize(line)), SOURCES):
                premises[line] = " ".join(document.sentences[index].summary_line for index in sorted(sources))
            else:
                chances[line] = 0.0
        if premises:
            pretrained, asked = self.load(), list(premises)
            for places, batch in pretrained.batches(list(premises.values()), asked):
                found = pretrained.model(**batch).logits.softmax(-1)[:, _entailment(pretrained)].tolist()
                chances |= {asked[place]: chance for place, chance in zip(places, found, strict=True)}
        return chances


def _entailment(pretrained: Pretrained) -> int | None:
    labels = pretrained.model.config.id2label
    return next((index for index, label in labels.items() if label.lower().startswith("entail")), None)

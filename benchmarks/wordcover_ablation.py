"""ROUGE of one wordcover network under each way of choosing sentences.

Usage: python benchmarks/wordcover_ablation.py CORPUS
"""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from sumlens.commands.evaluate_report import LEAD, Evaluation, as_text
from summarizers import load
from summarizers.corpora.corpus import read_corpus
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.records import Batch
from summarizers.evaluation.settings import EvalSettings
from summarizers.evaluation.systems.base import Extractive
from summarizers.evaluation.tables import Run
from summarizers.models.base import Selection, Summarizer
from summarizers.models.baselines import Lead
from summarizers.models.length import Length, highest
from summarizers.models.wordcover.exported import ExportedWordCover
from summarizers.models.wordcover.selection import Forecast, select
from summarizers.summary import Step
from summarizers.text.document import Sentence

Rule = Callable[[Forecast, Sequence[Sentence]], list[Step]]

RULES: dict[str, Rule] = {
    "top three": lambda forecast, sentences: highest(forecast.sentences, sentences, Length(3)),
    "trigram blocking": lambda forecast, sentences: highest(forecast.sentences, sentences, Length(3, None, True)),
    "best set of three": lambda forecast, sentences: select(forecast, sentences, Length(3), readable=False).steps,
    "best set of any size": lambda forecast, sentences: select(forecast, sentences, Length(), readable=False).steps,
    "with the reader's terms": lambda forecast, sentences: select(forecast, sentences, Length()).steps,
}


class Ablated(Summarizer):
    def __init__(self, name: str, forecast: Callable[[tuple[Sentence, ...]], Forecast]) -> None:
        self.name, self._forecast = name, forecast

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        forecast = self._forecast(tuple(sentences))
        return Selection(forecast.sentences, RULES[self.name](forecast, sentences))


def main(corpus: Path) -> None:
    model = load("wordcover")
    assert isinstance(model, ExportedWordCover)
    forecast = lru_cache(maxsize=1)(model.forecast)  # the rules take each article in turn, so it is read once
    settings, articles = EvalSettings(), list(read_corpus(corpus))
    systems = [*(Extractive(Ablated(name, forecast), settings) for name in RULES), Extractive(Lead(), settings)]
    found = [Batch([article]).records(systems, [Rouge()]) for article in articles]
    records = {name: [one[place][0] for one in found] for place, name in enumerate([*RULES, LEAD])}
    print(as_text(Evaluation(Run("", "", articles, records), [Rouge()], settings)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The ablation of wordcover: one network's ROUGE under each way of choosing sentences."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from summarizers.evaluation import tables
from summarizers.evaluation.results import Table
from summarizers.evaluation.settings import EvalSettings, SentenceCounts
from summarizers.models.base import Selection, Summarizer
from summarizers.models.length import Length, highest
from summarizers.models.wordcover.exported import ExportedWordCover
from summarizers.models.wordcover.selection import Forecast, select
from summarizers.registry import DEFAULT_MODEL, load
from summarizers.summary import Step
from summarizers.text.document import Sentence
from training.experiments import store
from training.experiments.lab import Lab, job

_RULES: dict[str, Callable[[Forecast, Sequence[Sentence]], list[Step]]] = {
    "The sentence head's top three": lambda forecast, sentences: highest(forecast.sentences, sentences, Length(3)),
    "With trigram blocking": lambda forecast, sentences: highest(forecast.sentences, sentences, Length(3, None, True)),
    "The best set of three": lambda forecast, sentences: select(forecast, sentences, Length(3), readable=False).steps,
    "The best set of any size": lambda forecast, sentences: select(forecast, sentences, Length(), readable=False).steps,
}


class _Ablated(Summarizer):
    def __init__(self, rule: str, forecast: Callable[[tuple[Sentence, ...]], Forecast]) -> None:
        self.name, self._forecast = rule, forecast

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        forecast = self._forecast(tuple(sentences))
        return Selection(forecast.sentences, _RULES[self.name](forecast, sentences))


def ablation(lab: Lab) -> dict[str, Table]:
    lab.note_checkpoint(DEFAULT_MODEL)
    model, identity = load(DEFAULT_MODEL), lab.checkpoints[DEFAULT_MODEL]
    assert isinstance(model, ExportedWordCover)
    forecast = lru_cache(store.CHUNK)(model.forecast)  # The network then reads each article once for all the rules.
    jobs = {rule: job(_Ablated(rule, forecast), f"{identity}: {rule}", EvalSettings()) for rule in _RULES}
    jobs["With the terms for the reader"] = job(model, identity, EvalSettings())
    jobs["lead"] = job(load("lead"), "lead", EvalSettings(SentenceCounts(3)))
    return {"scores": tables.scores(lab.run(lab.news, {"3, or own": jobs}).values())}

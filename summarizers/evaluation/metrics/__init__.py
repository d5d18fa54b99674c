"""The metrics by name. To add one, put a file in this folder and list its class in METRICS."""

from collections.abc import Iterable

from summarizers.errors import InputError
from summarizers.evaluation.metrics.base import Metric
from summarizers.evaluation.metrics.bertscore import BertScore
from summarizers.evaluation.metrics.copying import Copying
from summarizers.evaluation.metrics.coverage import Coverage
from summarizers.evaluation.metrics.repetition import Repetition
from summarizers.evaluation.metrics.rouge import Rouge
from summarizers.evaluation.metrics.support import Support
from summarizers.evaluation.results import Column
from summarizers.evaluation.settings import EvalSettings

METRICS: dict[str, type[Metric]] = {
    kind.name: kind for kind in (Rouge, BertScore, Coverage, Support, Copying, Repetition)
}
# The default metrics for a corpus without reference summaries.
WITHOUT_REFERENCES = [name for name, kind in METRICS.items() if not (kind.needs_reference or kind.downloads)]


def metric_class(name: str) -> type[Metric]:
    """Return the class for NAME, or for NAME:MODEL if the metric runs a network."""
    name, colon, _ = name.partition(":")
    if name not in METRICS:
        raise InputError(f"Unknown metric {name!r}: choose from {', '.join(METRICS)}.")
    if colon and not METRICS[name].default_model:
        raise InputError(f"{name} runs no model, so nothing can follow its name.")
    return METRICS[name]


def load_metric(name: str, settings: EvalSettings | None = None, device: str = "cpu") -> Metric:
    metric = metric_class(name)(settings, name.partition(":")[2], device)
    metric.load()
    return metric


def columns_of(metrics: Iterable[Metric | type[Metric]], *, main: bool = False) -> dict[str, Column]:
    """Return the metrics' columns by key. With `main`, return only each metric's main columns."""
    found = (list(metric.columns.items())[: metric.main_columns if main else None] for metric in metrics)
    return {key: column for columns in found for key, column in columns}

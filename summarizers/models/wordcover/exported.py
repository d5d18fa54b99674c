"""wordcover on ONNX Runtime, from the graph in its checkpoint. Nothing here imports torch."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
import safetensors.numpy

from summarizers.cards import GRAPH, VOCABULARY, WEIGHTS
from summarizers.models.base import Selection, Summarizer
from summarizers.models.length import Length
from summarizers.models.wordcover.features import Floats
from summarizers.models.wordcover.forecasting import DESCRIPTION, Forecaster
from summarizers.models.wordcover.indices import Arrays
from summarizers.models.wordcover.selection import OPTIONS, Forecast, select
from summarizers.text.document import Sentence
from summarizers.text.vocabulary import Vocabulary

_NOT_IN_GRAPH = "rarity"  # the one stored tensor that the features read, and the network doesn't


class ExportedWordCover(Summarizer):
    options = OPTIONS
    chooses_length = weighs_query = True

    def __init__(self, name: str, files: Mapping[str, bytes]) -> None:
        """`files` maps the name of each checkpoint file to its content."""
        self.name = name
        weights = {key: value.astype(np.float32) for key, value in safetensors.numpy.load(files[WEIGHTS]).items()}
        rarity = weights.pop(_NOT_IN_GRAPH)
        self._session = _session(files[GRAPH], weights)
        self._inputs = [each.name for each in self._session.get_inputs()]
        vocabulary = Vocabulary(json.loads(files[VOCABULARY]))
        self._forecaster = Forecaster(vocabulary, rarity, DESCRIPTION in self._inputs, self._run)

    def forecast(self, article: Sequence[Sentence]) -> Forecast:
        return self._forecaster([article])[0]

    def _run(self, inputs: Arrays) -> Sequence[Floats]:
        return self._session.run(None, {name: inputs[name] for name in self._inputs})

    def _select(self, sentences: Sequence[Sentence], length: Length, **options: Any) -> Selection:
        return select(self.forecast(sentences), sentences, length, **options)


def _session(graph: bytes, weights: Arrays) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # An article is too little work to split between threads.
    options.enable_cpu_mem_arena = False  # An arena would keep the memory of the longest text for good.
    options.enable_mem_pattern = False  # It plans for one set of sizes, and every article has its own.
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
    options.add_external_initializers([f"network.{key}" for key in weights], values)  # The session copies them.
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

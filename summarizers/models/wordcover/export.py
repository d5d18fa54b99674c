"""WordCover's forward pass as an ONNX graph, which runs without torch."""

import copy
import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.onnx.utils import register_custom_op_symbolic

from summarizers.cards import WEIGHTS
from summarizers.models.wordcover import main_point
from summarizers.models.wordcover.forecasting import DESCRIPTION
from summarizers.models.wordcover.indices import lay_out
from summarizers.models.wordcover.network import WordCover

_OPSET = 18
_ARTICLE = [["a", "b", "c"], ["b", "a"], ["d"]]  # any article will do, since the graph's input sizes are dynamic


def graph(network: WordCover) -> bytes:
    """Export the graph. Each weight is an external tensor, named network.KEY for its key in the weights file."""
    model = onnx.load_from_string(_traced(copy.deepcopy(network).cpu().eval().requires_grad_(False)))
    for weight in model.graph.initializer:
        onnx.external_data_helper.set_external_data(weight, WEIGHTS)
        weight.ClearField("raw_data")
        model.graph.input.remove(next(each for each in model.graph.input if each.name == weight.name))
    return model.SerializeToString()


def _traced(network: WordCover) -> bytes:
    inputs = lay_out([network.read(_ARTICLE)])
    if network.main_point_head:
        inputs[DESCRIPTION] = np.zeros((len(_ARTICLE), main_point.FEATURES), np.float32)
    register_custom_op_symbolic("aten::index_add", _add_rows, _OPSET)
    register_custom_op_symbolic("aten::scatter_reduce", _scatter_max_rows, _OPSET)
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of LSTMs and of its deprecation. A test compares the results.
        torch.onnx.export(
            _Outputs(network, list(inputs)).eval(),
            tuple(map(torch.from_numpy, inputs.values())),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={name: _dynamic_axes(name) for name in inputs},
            opset_version=_OPSET,
            do_constant_folding=False,  # It would rename and reorder the weights.
            keep_initializers_as_inputs=True,  # Otherwise weights that happen to be equal are merged.
            dynamo=False,
        )
    return file.getvalue()


class _Outputs(nn.Module):
    """The exporter calls `forward` with a plain tuple of tensors."""

    def __init__(self, network: WordCover, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> list[Tensor]:
        return self.network.outputs(dict(zip(self.names, inputs, strict=True)))


def _add_rows(graph: Any, start: Any, _axis: Any, owners: Any, rows: Any, _alpha: Any) -> Any:
    """Export index_add as ScatterND. Torch's own translation is wrong where an index repeats."""
    column = graph.op("Unsqueeze", owners, graph.op("Constant", value_t=torch.tensor([1])))
    return graph.op("ScatterND", start, column, rows, reduction_s="add")


def _scatter_max_rows(graph: Any, start: Any, _axis: Any, owners: Any, rows: Any, *_: Any) -> Any:
    """Export scatter_reduce as a maximum over whole rows. Torch's own translation scatters one number at a time."""
    column = graph.op("Gather", owners, graph.op("Constant", value_t=torch.tensor([0])), axis_i=1)
    return graph.op("ScatterND", start, column, rows, reduction_s="max")


def _dynamic_axes(name: str) -> dict[int, str]:
    return {1: "sentence"} if name in ("mask", "grid") else {0: f"{name}.rows"}

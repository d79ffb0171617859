"""Writes an ONNX network as nested calls, for weights that are published without one."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

OPSET = 20
ONNXRUNTIME_OPERATORS = "com.microsoft"


class Graph:
    """A value is the name of an input or of a node's result, or else an array of constants."""

    def __init__(self, name: str, *inputs: onnx.ValueInfoProto) -> None:
        self._model = helper.make_model_gen_version(
            helper.make_graph([], name, inputs, []), opset_imports=[helper.make_opsetid("", OPSET)]
        )
        self._model.opset_import.append(helper.make_opsetid(ONNXRUNTIME_OPERATORS, 1))

    def __call__(self, operator: str, *values: str | NDArray[Any], **attributes: Any) -> str:
        nodes = self._model.graph.node
        result = f"{operator}{len(nodes)}"
        nodes.append(helper.make_node(operator, [*map(self._name, values)], [result], **attributes))
        return result

    def finish(self, value: str, output: onnx.ValueInfoProto) -> onnx.ModelProto:
        self._model.graph.node.append(helper.make_node("Identity", [value], [output.name]))
        self._model.graph.output.append(output)
        return self._model

    def _name(self, value: str | NDArray[Any]) -> str:
        if isinstance(value, str):
            return value
        constants = self._model.graph.initializer
        name = f"constant{len(constants)}"
        constants.append(numpy_helper.from_array(value, name))
        return name


def integers(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)

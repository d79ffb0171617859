"""Turns SFace's block-quantised release back into a float network, as the hub's file is."""

import numpy as np
import onnx
from onnx import numpy_helper


def dequantize(content: bytes) -> bytes:
    model = onnx.load_from_string(content)
    graph = model.graph
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in list(graph.node):
        if node.op_type == "DequantizeLinear":
            options = {attribute.name: attribute.i for attribute in node.attribute}
            arrays[node.output[0]] = _to_float(*(arrays[name] for name in node.input), **options)
            graph.node.remove(node)
        elif node.op_type == "Reshape" and node.input[0] in arrays:
            arrays[node.output[0]] = arrays[node.input[0]].reshape(arrays[node.input[1]])
            graph.node.remove(node)

    used = {name for node in graph.node for name in node.input}
    del graph.initializer[:]
    graph.initializer.extend(
        numpy_helper.from_array(array, name) for name, array in arrays.items() if name in used
    )
    # The release still lists the float weights that it dropped as inputs.
    del graph.input[1:]
    del graph.value_info[:]
    return model.SerializeToString()


def _to_float(values, scales, zero_points, *, axis, block_size):
    block = np.arange(values.shape[axis]) // block_size
    return (values.astype(np.float32) - zero_points.take(block, axis)) * scales.take(block, axis)

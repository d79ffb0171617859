"""Reads ONNX networks and edits them in memory. The files are never changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx

from castmark.errors import SetupError


@contextmanager
def loading(path: Path) -> Iterator[onnx.ModelProto]:
    """Yields the file's network, and blames the file if the block cannot put it to work."""
    try:
        network = onnx.load_from_string(path.read_bytes())
        _freeze_weights(network.graph)
        yield network
    except SetupError:
        raise
    except Exception as error:  # protobuf, onnxruntime and insightface share no narrower base
        cause = " ".join(str(error).split()) or type(error).__name__
        raise SetupError(
            f"{path}: cannot load it as this model ({cause}); `castmark models fetch` replaces it"
        ) from error


def free_axes(network: onnx.ModelProto, *axes: int) -> None:
    """Lets these axes of the input take any length, whatever the export fixed them to."""
    graph = network.graph
    for axis in axes:
        graph.input[0].type.tensor_type.shape.dim[axis].dim_param = f"axis_{axis}"
    for output in graph.output:
        for dimension in output.type.tensor_type.shape.dim[:-1]:
            dimension.Clear()
    del graph.value_info[:]


def _freeze_weights(graph: onnx.GraphProto) -> None:
    """Some exports list their weights as inputs, which keeps onnxruntime from optimising them."""
    weights = {tensor.name for tensor in graph.initializer}
    for value in [value for value in graph.input if value.name in weights]:
        graph.input.remove(value)

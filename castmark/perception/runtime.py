"""Runs networks on onnxruntime, on the device that was asked for and no other."""

from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper

from castmark.errors import SetupError
from castmark.models.devices import Device, ResolvedDevice

__all__ = ["Device", "ResolvedDevice", "open_session", "resolve_device"]

CUDA = "CUDAExecutionProvider"
CUDA_OPTIONS = {
    # The default tries every algorithm again for each new input size.
    "cudnn_conv_algo_search": "HEURISTIC",
    # The default doubles the arena, which starves other processes on the same card.
    "arena_extend_strategy": "kSameAsRequested",
}
ERRORS_ONLY = 3


def resolve_device(device: Device) -> ResolvedDevice:
    """Proves CUDA by running on it. A process cannot use CUDA if it was forked after that."""
    if device == "cpu":
        return "cpu"
    failure = _cuda_failure()
    if failure is None:
        return "cuda"
    if device == "auto":
        return "cpu"
    raise SetupError(failure)


def open_session(
    network: onnx.ModelProto | Path, device: ResolvedDevice
) -> onnxruntime.InferenceSession:
    """From a path, the weights are held once; from memory, up to three times."""
    options = onnxruntime.SessionOptions()
    # Processes, one a core, are the unit of parallel work.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.log_severity_level = ERRORS_ONLY
    # A memory plan is kept for every input size ever seen, and photos come in all sizes.
    options.enable_mem_pattern = False
    provider = (CUDA, CUDA_OPTIONS) if device == "cuda" else "CPUExecutionProvider"
    session = onnxruntime.InferenceSession(
        network if isinstance(network, Path) else network.SerializeToString(),
        options,
        providers=[provider],
        enable_fallback=False,
    )
    # With a library missing, onnxruntime only logs, and carries on with the CPU.
    if device == "cuda" and CUDA not in session.get_providers():
        raise SetupError(_no_cuda("onnxruntime could not load its CUDA libraries"))
    return session


@cache
def _cuda_failure() -> str | None:
    if CUDA not in onnxruntime.get_available_providers():
        return _no_cuda("this onnxruntime is built without CUDA")
    try:
        onnxruntime.preload_dlls()
        open_session(_one_convolution(), "cuda").run(None, {"x": np.ones((1, 1, 1, 1), np.float32)})
    except SetupError as error:
        return str(error)
    except Exception as error:  # onnxruntime's errors share no narrower base
        return _no_cuda(" ".join(str(error).split()))
    return None


def _no_cuda(cause: str) -> str:
    return (
        f"the device cuda cannot be used: {cause}. It needs an NVIDIA GPU, its driver, and "
        "onnxruntime-gpu[cuda,cudnn] in place of onnxruntime; or choose the device cpu"
    )


def _one_convolution() -> onnx.ModelProto:
    """A convolution, because that needs cuDNN as well as the driver."""
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1] * 4) for name in "xy")
    graph = helper.make_graph([helper.make_node("Conv", ["x", "x"], ["y"])], "proof", [x], [y])
    return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 13)])

import numpy as np
import onnxruntime
import pytest

from castmark.errors import SetupError
from castmark.perception import runtime
from castmark.perception.runtime import CUDA, open_session, resolve_device

pytestmark = pytest.mark.filterwarnings("ignore:Specified provider")
without_gpu_build = pytest.mark.skipif(
    CUDA in onnxruntime.get_available_providers(), reason="needs the CPU build of onnxruntime"
)


@pytest.fixture(autouse=True)
def cuda_not_yet_tried():
    runtime._cuda_failure.cache_clear()
    yield
    runtime._cuda_failure.cache_clear()


@pytest.fixture
def cuda_listed(monkeypatch):
    """What the GPU build says of itself, with or without a GPU."""
    providers = [CUDA, *onnxruntime.get_available_providers()]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: providers)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)


def test_a_cpu_session_runs_on_one_thread():
    session = open_session(runtime._one_convolution(), resolve_device("cpu"))
    assert session.get_providers() == ["CPUExecutionProvider"]
    assert session.get_session_options().intra_op_num_threads == 1
    assert session.run(None, {"x": np.full((1, 1, 1, 1), 3, np.float32)})[0].item() == 9


@without_gpu_build
def test_without_cuda_auto_is_the_cpu_and_cuda_is_refused():
    assert resolve_device("auto") == "cpu"
    with pytest.raises(SetupError, match=r"built without CUDA.*onnxruntime-gpu"):
        resolve_device("cuda")


@without_gpu_build
def test_cuda_that_is_listed_but_does_not_load_is_refused(cuda_listed):
    assert resolve_device("auto") == "cpu"
    with pytest.raises(SetupError, match="could not load its CUDA libraries"):
        resolve_device("cuda")


@without_gpu_build
def test_a_session_asked_for_cuda_never_runs_on_the_cpu():
    with pytest.raises(SetupError, match="cuda cannot be used"):
        open_session(runtime._one_convolution(), "cuda")


@without_gpu_build
def test_cuda_is_chosen_only_if_a_network_runs_on_it(cuda_listed, monkeypatch):
    def fail(*_):
        raise RuntimeError("CUDNN failure:\nno kernel image")

    monkeypatch.setattr(onnxruntime.InferenceSession, "get_providers", lambda _: [CUDA])
    assert resolve_device("auto") == "cuda"

    runtime._cuda_failure.cache_clear()
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", fail)
    with pytest.raises(SetupError, match="CUDNN failure: no kernel image"):
        resolve_device("cuda")

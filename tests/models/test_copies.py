import hashlib
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from castmark.errors import SetupError
from tests.models.copies import Copy, build
from tests.models.dequantize import dequantize

COPY = Copy("open", "detector", "a-net==1", "a_net/n.onnx", hashlib.sha256(b"net").hexdigest())


@pytest.fixture(autouse=True)
def local_index(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a_net-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(COPY.member, b"net")
        wheel.writestr("a_net-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        wheel.writestr(
            "a_net-1.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: a-net\nVersion: 1\n"
            "Requires-Python: <3\nRequires-Dist: absent\n",
        )
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))


def test_only_files_with_the_pinned_hash_reach_the_folder(tmp_path):
    with pytest.raises(SetupError, match="pinned sha256"):
        build(tmp_path, (COPY, replace(COPY, stem="recognizer", sha256="0" * 64)), {})
    written = {path.name: path.read_bytes() for path in (tmp_path / "open").iterdir()}
    assert written == {"detector.onnx": b"net"}


def test_a_wheel_that_cannot_be_had_is_named(tmp_path):
    with pytest.raises(SetupError, match="could not download a-net==2"):
        build(tmp_path, (replace(COPY, wheel="a-net==2"),), {})


def test_the_command_needs_neither_pytest_nor_an_index_for_a_full_folder(models):
    code = (
        "import runpy, sys; sys.modules['pytest'] = None;"
        "runpy.run_module('tests.models', run_name='__main__')"
    )
    assert subprocess.check_output([sys.executable, "-c", code, models], text=True) == f"{models}\n"


def test_dequantized_weights_are_those_that_onnx_defines():
    random = np.random.default_rng(0)
    arrays = {
        "values": random.integers(-128, 128, (2, 6), dtype=np.int8),
        "scales": random.random((2, 2), dtype=np.float32),
        "zeros": random.integers(-128, 128, (2, 2), dtype=np.int8),
        "shape": np.array([3, 4]),
    }
    nodes = [
        helper.make_node("DequantizeLinear", list(arrays)[:3], ["flat"], axis=1, block_size=3),
        helper.make_node("Reshape", ["flat", "shape"], ["weights"]),
        helper.make_node("Add", ["x", "weights"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [3, 4]) for name in "xy")
    weights = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    model = helper.make_model(helper.make_graph(nodes, "quantised", [x], [y], weights))

    folded = onnx.load_from_string(dequantize(model.SerializeToString()))
    assert [node.op_type for node in folded.graph.node] == ["Add"]
    feed = {"x": np.zeros((3, 4), np.float32)}
    np.testing.assert_allclose(*(ReferenceEvaluator(m).run(None, feed) for m in (folded, model)))

"""Reads the arrays of a PyTorch checkpoint, without torch and without running its pickle's code."""

import io
import pickle
import zipfile
from collections import OrderedDict

import numpy as np


def read_checkpoint(content: bytes) -> dict[str, np.ndarray]:
    [root] = zipfile.Path(io.BytesIO(content)).iterdir()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            return ALLOWED[module, name]

        def persistent_load(self, storage):
            _, dtype, key, *_ = storage
            return np.frombuffer((root / "data" / key).read_bytes(), dtype)

    return Reader(io.BytesIO((root / "data.pkl").read_bytes())).load()


def _array(storage, offset, shape, strides, *_):
    steps = [stride * storage.itemsize for stride in strides]
    return np.ndarray(shape, storage.dtype, storage, offset * storage.itemsize, steps)


ALLOWED = {
    ("collections", "OrderedDict"): OrderedDict,
    ("torch._utils", "_rebuild_tensor_v2"): _array,
    ("torch", "FloatStorage"): "<f4",
    ("torch", "LongStorage"): "<i8",
}

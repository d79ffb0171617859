"""Turns a cased BERT tagger's published weights into an 8-bit ONNX network, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open
from tokenizers import BertWordPieceTokenizer

from castmark.models.graph import ONNXRUNTIME_OPERATORS, Graph, integers

# Weights and activations get a scale for each block of this many values. With one scale for a
# whole activation, BERT's few huge values would leave few bits for the rest.
BLOCK = 128
INT8_ARITHMETIC = 4  # MatMulNBits's accuracy_level
# Added to a padding token's attention scores, so that softmax gives it nothing.
IGNORED = -1e4


def convert(published: dict[str, Path], folder: Path) -> None:
    """From config.json, vocab.txt and model.safetensors."""
    config = json.loads(published["config.json"].read_bytes())
    onnx.save(_Bert(published["model.safetensors"], config).network(), folder / "model.onnx")
    tokenizer = BertWordPieceTokenizer(str(published["vocab.txt"]), lowercase=False)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    shutil.copyfile(published["config.json"], folder / "config.json")


class _Bert:
    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self.weights = weights
        self.config = config
        inputs = (
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in ("input_ids", "attention_mask")
        )
        self.op = Graph("bert", *inputs)

    def weight(self, name: str) -> NDArray[np.float32]:
        # Opened anew each time: whatever is read of an open file stays in resident memory.
        with safe_open(self.weights, "numpy") as file:
            tensor: NDArray[np.float32] = file.get_tensor(name)
        return tensor

    def network(self) -> onnx.ModelProto:
        op = self.op
        mask = op("Unsqueeze", op("Cast", "attention_mask", to=TensorProto.BOOL), integers(1, 2))
        padding = op("Where", mask, np.array(0, np.float32), np.array(IGNORED, np.float32))
        x = self.embed("bert.embeddings")
        for index in range(self.config["num_hidden_layers"]):
            layer = f"bert.encoder.layer.{index}"
            attended = self.attend(x, padding, f"{layer}.attention.self")
            x = self.add_to(x, attended, f"{layer}.attention.output")
            wide = op("Gelu", self.dense(x, f"{layer}.intermediate.dense"))
            x = self.add_to(x, wide, f"{layer}.output")
        shape = ("batch", "tokens", len(self.config["id2label"]))
        logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, shape)
        return op.finish(self.dense(x, "classifier"), logits)

    def embed(self, name: str) -> str:
        op = self.op
        values, scales = _quantize(self.weight(f"{name}.word_embeddings.weight"))
        words = op("Cast", op("Gather", values.astype(np.int8), "input_ids"), to=TensorProto.FLOAT)
        words = op("Mul", words, op("Gather", scales, "input_ids"))
        # A text is always one segment, so every token is of the first type.
        first_type = self.weight(f"{name}.token_type_embeddings.weight")[0]
        places = self.weight(f"{name}.position_embeddings.weight") + first_type
        places = op("Slice", places, integers(0), op("Shape", "input_ids", start=1))
        return self.normalize(op("Add", words, places), name)

    def attend(self, x: str, padding: str, name: str) -> str:
        op, heads = self.op, self.config["num_attention_heads"]

        def by_head(part: str, *order: int) -> str:
            split = op("Reshape", self.dense(x, f"{name}.{part}"), integers(0, 0, heads, -1))
            return op("Transpose", split, perm=order)

        scale = np.array((self.config["hidden_size"] / heads) ** -0.5, np.float32)
        scores = op("MatMul", by_head("query", 0, 2, 1, 3), by_head("key", 0, 2, 3, 1))
        shares = op("Softmax", op("Add", op("Mul", scores, scale), padding))
        mixed = op("MatMul", shares, by_head("value", 0, 2, 1, 3))
        return op("Reshape", op("Transpose", mixed, perm=(0, 2, 1, 3)), integers(0, 0, -1))

    def add_to(self, x: str, branch: str, name: str) -> str:
        return self.normalize(self.op("Add", self.dense(branch, f"{name}.dense"), x), name)

    def normalize(self, x: str, name: str) -> str:
        gain, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def dense(self, x: str, name: str) -> str:
        matrix = self.weight(f"{name}.weight")
        outputs, inputs = matrix.shape
        values, scales = _quantize(matrix.reshape(outputs, -1, BLOCK))
        product = self.op(
            "MatMulNBits",
            x,
            (values + 128).astype(np.uint8),
            scales.reshape(outputs, -1),
            domain=ONNXRUNTIME_OPERATORS,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=BLOCK,
            accuracy_level=INT8_ARITHMETIC,
        )
        return self.op("Add", product, self.weight(f"{name}.bias"))


def _quantize(rows: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Whole numbers within ±127, and the scale of each row along the last axis."""
    scales = np.abs(rows).max(axis=-1, keepdims=True).clip(min=1e-12) / 127
    return np.rint(rows / scales), scales

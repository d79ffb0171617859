"""Turns 3D-Speaker's CAM++ checkpoint into an ONNX network, without torch."""

import numpy as np
from onnx import TensorProto, helper

from castmark.models.graph import Graph, integers
from tests.models.checkpoint import read_checkpoint

BLOCKS = ((12, 1), (24, 2), (16, 2))  # layers, dilation
SEGMENT_FRAMES = 100


def convert(checkpoint: bytes) -> bytes:
    return _CamPlusPlus(read_checkpoint(checkpoint)).network().SerializeToString()


class _CamPlusPlus:
    def __init__(self, weights):
        self.weights = weights
        fbank = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", "frames", 80])
        self.op = Graph("campplus", fbank)

    def network(self):
        op = self.op
        x = self.convolve(self.head(), "xvector.tdnn.linear", strides=[2])
        x = self.activate(x, "xvector.tdnn.nonlinear.batchnorm")
        frames = op("Squeeze", op("Shape", x, start=2))
        segments = op(
            "Div", op("Range", np.array(0), frames, np.array(1)), integers(SEGMENT_FRAMES)
        )
        for block, (layers, dilation) in enumerate(BLOCKS, 1):
            for layer in range(1, layers + 1):
                grown = self.layer(x, f"xvector.block{block}.tdnnd{layer}", dilation, segments)
                x = op("Concat", x, grown, axis=1)
            x = self.activate(x, f"xvector.transit{block}.nonlinear.batchnorm")
            x = self.convolve(x, f"xvector.transit{block}.linear")
        x = self.pool(self.activate(x, "xvector.out_nonlinear.batchnorm"), frames)
        # The authors' network ends here. The wheel's own definition adds a ReLU.
        x = self.convolve(x, "xvector.dense.linear")
        x = op("Flatten", self.normalize(x, "xvector.dense.nonlinear.batchnorm"))
        shape = ["batch", len(self.weights["xvector.dense.linear.weight"])]
        return op.finish(x, helper.make_tensor_value_info("embedding", TensorProto.FLOAT, shape))

    def head(self):
        """Treats the spectrum as a picture, and halves its height three times."""
        op = self.op
        x = op("Unsqueeze", op("Transpose", "x", perm=(0, 2, 1)), integers(1))
        x = self.activate(self.convolve(x, "head.conv1"), "head.bn1")
        for name in "head.layer1", "head.layer2":
            shortcut = self.convolve(x, f"{name}.0.shortcut.0", strides=[2, 1])
            x = self.residual(x, self.normalize(shortcut, f"{name}.0.shortcut.1"), f"{name}.0", 2)
            x = self.residual(x, x, f"{name}.1", 1)
        x = self.activate(self.convolve(x, "head.conv2", strides=[2, 1]), "head.bn2")
        return op(
            "Reshape", x, integers(0, self.weights["xvector.tdnn.linear.weight"].shape[1], -1)
        )

    def residual(self, x, shortcut, name, stride):
        x = self.activate(self.convolve(x, f"{name}.conv1", strides=[stride, 1]), f"{name}.bn1")
        x = self.normalize(self.convolve(x, f"{name}.conv2"), f"{name}.bn2")
        return self.op("Relu", self.op("Add", x, shortcut))

    def layer(self, x, name, dilation, segments):
        """Local features, masked by the mean of the whole clip and of each frame's segment."""
        op = self.op
        x = self.convolve(self.activate(x, f"{name}.nonlinear1.batchnorm"), f"{name}.linear1")
        x = self.activate(x, f"{name}.nonlinear2.batchnorm")
        window = [SEGMENT_FRAMES]
        # The padding, which is left out of the mean, keeps a last segment that is short.
        pads = [0, SEGMENT_FRAMES - 1]
        means = op("AveragePool", x, kernel_shape=window, strides=window, pads=pads)
        context = op("Add", op("GlobalAveragePool", x), means)
        context = op("Relu", self.convolve(context, f"{name}.cam_layer.linear1"))
        mask = op("Sigmoid", self.convolve(context, f"{name}.cam_layer.linear2"))
        local = self.convolve(x, f"{name}.cam_layer.linear_local", dilation)
        return op("Mul", local, op("Gather", mask, segments, axis=2))

    def pool(self, x, frames):
        """Each channel's mean and unbiased standard deviation."""
        op = self.op
        mean = op("GlobalAveragePool", x)
        squares = op("ReduceSumSquare", op("Sub", x, mean), integers(2))
        freedom = op("Cast", op("Sub", frames, np.array(1)), to=TensorProto.FLOAT)
        return op("Concat", mean, op("Sqrt", op("Div", squares, freedom)), axis=1)

    def convolve(self, x, name, dilation=1, **attributes):
        kernel = self.weights[f"{name}.weight"]
        bias = [self.weights[f"{name}.bias"]] if f"{name}.bias" in self.weights else []
        pads = [size // 2 * dilation for size in kernel.shape[2:]]
        dilations = [dilation] * len(pads)
        return self.op("Conv", x, kernel, *bias, pads=pads * 2, dilations=dilations, **attributes)

    def normalize(self, x, name):
        mean, variance = (self.weights[f"{name}.running_{part}"] for part in ("mean", "var"))
        gain = self.weights.get(f"{name}.weight", np.ones_like(mean))
        bias = self.weights.get(f"{name}.bias", np.zeros_like(mean))
        return self.op("BatchNormalization", x, gain, bias, mean, variance)

    def activate(self, x, name):
        return self.op("Relu", self.normalize(x, name))

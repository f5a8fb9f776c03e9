"""The layers of a BERT-like transformer as an ONNX Runtime graph with 8-bit matrix products.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a text's vector depends on its
batch-mates. Here each token has its own scale and each output channel its own, and integer sums are exact: a vector
is the same, bit for bit, in any batch. The graph is built from the model's weights in a fraction of a second, so no
converted copy is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"
_GELU_ZERO = 32  # the byte that stands for 0 after GELU

onnxruntime.disable_telemetry_events()


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, [self._name(value) for value in inputs], [output], **attributes))
        return output

    def _name(self, value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def session(self, inputs: Mapping[str, int], output: str, output_type: int) -> onnxruntime.InferenceSession:
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(output, output_type, None)],
            self.constants,
        )
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operator_sets, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # threads take whole batches instead, and never wait for each other
        options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
        # The optimiser may join a sum and its norm as SkipLayerNormalization, which takes five times as long.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def rounded_weights(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An (outputs, inputs) matrix as int8, and the size of a step for each output.

    AVX2 without VNNI adds the products of inputs 2i and 2i + 1 in 16 bits, and clips the sum. An input is at most 255,
    so nothing is clipped if no such pair of weights adds up to more than 128. Rounding can add 1 to the 127 here.
    """
    pair_sums = matrix[:, :-1:2] + matrix[:, 1::2]
    largest = np.maximum(np.abs(matrix).max(axis=1), np.abs(pair_sums).max(axis=1))
    steps = np.maximum(largest, np.float32(1e-12)) / 127
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


class _Layers(_Graph):
    """Values are (tokens, channels) throughout, but for attention, which needs to know where texts end."""

    def __init__(self, weight: Callable[[str], np.ndarray], config: Mapping[str, Any]) -> None:
        super().__init__()
        self.weight = weight
        self.heads = config["num_attention_heads"]
        self.epsilon = float(config.get("layer_norm_eps", 1e-12))
        self.as_rows = np.array([-1, config["hidden_size"]])
        self.loudness: dict[str, np.ndarray] = {}
        self.as_texts = self.add("Shape", "embedded")
        self.token_count = self.add("Shape", self.rows("embedded"), end=1)

    def rows(self, x: str) -> str:
        return self.add("Reshape", x, self.as_rows)

    def products(self, x: str, *names: str, one_sided: bool = False) -> list[str]:
        """x · Wᵀ for each named matrix, without its bias."""
        # A few channels of a norm have a large gain, and would coarsen the others' steps. It moves into the weights.
        loudness = self.loudness.get(x, np.ones(1, np.float32))
        if x in self.loudness:
            x = self.add("Mul", x, 1 / loudness)
        if one_sided:
            # GELU is never below −0.17, which spares two passes over the widest values, and most steps below zero.
            zero, largest = _GELU_ZERO, self.add("ReduceMax", x, axes=[1], keepdims=0)
            least_scale = 0.17 / zero
        else:
            zero, largest = 128, self.add("ReduceMax", self.add("Abs", x), axes=[1], keepdims=0)
            least_scale = 1e-14
        scale = self.add("Div", largest, np.array(255 - zero, np.float32))
        scale = self.add("Max", scale, np.array(least_scale, np.float32))
        zeros = self.add("Expand", np.array(zero, np.uint8), self.token_count)
        whole = self.add("QuantizeLinear", x, scale, zeros, axis=0)
        scale = self.add("Unsqueeze", scale, np.array([1]))
        outputs = []
        for name in names:
            rounded, steps = rounded_weights(self.weight(f"{name}.weight") * loudness)
            inputs = whole, rounded.T, scale, steps, np.array(zero, np.uint8)
            outputs.append(self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED))
        return outputs

    def residual(self, x: str, skipped: str, name: str, one_sided: bool = False) -> str:
        [product] = self.products(x, f"{name}.dense", one_sided=one_sided)
        summed = self.add("Add", self.add("Add", product, self.weight(f"{name}.dense.bias")), skipped)
        return self.normalised(summed, name)

    def normalised(self, x: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        output = self.add("LayerNormalization", x, gain, bias, epsilon=self.epsilon)
        self.loudness[output] = np.maximum(np.abs(gain) / np.median(np.abs(gain)), 1)
        return output

    def layer(self, x: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        projected = [self.add("Reshape", product, self.as_texts) for product in self.products(x, *parts)]
        bias = np.concatenate([self.weight(f"{part}.bias") for part in parts])
        attended = self.add("MultiHeadAttention", *projected, bias, num_heads=self.heads, domain=_FUSED)
        x = self.residual(self.rows(attended), x, f"{name}.attention.output")
        [wide] = self.products(x, f"{name}.intermediate.dense")
        wide = self.add("BiasGelu", wide, self.weight(f"{name}.intermediate.dense.bias"), domain=_FUSED)
        return self.residual(wide, x, f"{name}.output", one_sided=True)


def transformer(weight: Callable[[str], np.ndarray], config: Mapping[str, Any]) -> Callable[[np.ndarray], np.ndarray]:
    """A function from the summed embeddings of texts of one length to the last layer, both (texts, tokens, width)."""
    graph = _Layers(weight, config)
    x = graph.normalised(graph.rows("embedded"), "embeddings")
    for number in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{number}")
    session = graph.session({"embedded": TensorProto.FLOAT}, x, TensorProto.FLOAT)
    return lambda embedded: session.run(None, {"embedded": embedded})[0].reshape(embedded.shape)

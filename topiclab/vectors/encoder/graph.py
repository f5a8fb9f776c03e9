"""The layers of a BERT-like transformer as an ONNX Runtime graph with 8-bit matrix products.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a text's vector depends on its
batch-mates. Here each token has its own scale and each output channel its own, and integer sums are exact: a vector
is the same, bit for bit, in any batch. The graph is built from the model's weights in a fraction of a second, so no
converted copy is kept.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"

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
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


@functools.cache
def saturates() -> bool:
    """Whether products with signed weights overflow when added in pairs, as on AVX2 without VNNI."""
    graph = _Graph()
    output = graph.add("MatMulInteger", "x", np.full((64, 64), 127, np.int8))
    session = graph.session({"x": TensorProto.UINT8}, output, TensorProto.INT32)
    [sums] = session.run(None, {"x": np.full((8, 64), 255, np.uint8)})
    return bool((sums != 64 * 255 * 127).any())


class _Layers(_Graph):
    """Values are (tokens, channels) throughout, but for attention, which needs to know where texts end."""

    def __init__(self, weight: Callable[[str], np.ndarray], config: Mapping[str, Any]) -> None:
        super().__init__()
        self.weight = weight
        self.heads = config["num_attention_heads"]
        self.epsilon = float(config.get("layer_norm_eps", 1e-12))
        self.as_rows = np.array([-1, config["hidden_size"]])
        self.as_texts = self.add("Shape", "embedded")
        self.middle = self.add("Expand", np.array(128, np.uint8), self.add("Shape", self.rows("embedded"), end=1))

    def rows(self, x: str) -> str:
        return self.add("Reshape", x, self.as_rows)

    def products(self, x: str, *names: str, one_sided: bool = False) -> list[str]:
        """x · Wᵀ for each named matrix, without its bias."""
        if one_sided:
            # GELU is never below −0.17, which spares two passes over the widest values.
            largest = self.add("ReduceMax", x, axes=[1], keepdims=0)
            largest = self.add("Max", largest, np.array(0.17, np.float32))
        else:
            largest = self.add("ReduceMax", self.add("Abs", x), axes=[1], keepdims=0)
            largest = self.add("Max", largest, np.array(1e-12, np.float32))
        scale = self.add("Div", largest, np.array(127, np.float32))
        whole = self.add("QuantizeLinear", x, scale, self.middle, axis=0)
        scale = self.add("Unsqueeze", scale, np.array([1]))
        outputs = []
        for name in names:
            matrix = self.weight(f"{name}.weight")
            steps = np.maximum(np.abs(matrix).max(axis=1), np.float32(1e-12)) / 127
            rounded = np.rint(matrix / steps[:, None]).astype(np.int8).T
            inputs = [whole, rounded, scale, steps, np.array(128, np.uint8)]
            if saturates():  # unsigned weights about a zero of 128 give the same sums, through a slower kernel
                inputs[1] = rounded.view(np.uint8) ^ np.uint8(128)
                inputs.append(np.array(128, np.uint8))
            outputs.append(self.add("MatMulIntegerToFloat", *inputs, domain=_FUSED))
        return outputs

    def residual(self, x: str, skipped: str, name: str, one_sided: bool = False) -> str:
        [product] = self.products(x, f"{name}.dense", one_sided=one_sided)
        weights = (self.weight(f"{name}.{part}") for part in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias"))
        return self.add("SkipLayerNormalization", product, skipped, *weights, epsilon=self.epsilon, domain=_FUSED)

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
    gain, bias = weight("embeddings.LayerNorm.weight"), weight("embeddings.LayerNorm.bias")
    x = graph.add("LayerNormalization", graph.rows("embedded"), gain, bias, epsilon=graph.epsilon)
    for number in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{number}")
    session = graph.session({"embedded": TensorProto.FLOAT}, x, TensorProto.FLOAT)
    return lambda embedded: session.run(None, {"embedded": embedded})[0].reshape(embedded.shape)

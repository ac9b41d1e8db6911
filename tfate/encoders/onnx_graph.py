"""The encoder as an ONNX graph whose dense products are in eight bits.

Each piece's activations get a scale of their own, as each output of a kernel does. One scale for a
whole tensor would be a little faster, but would let a text's result depend on its neighbours.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tfate.layers.encoder import Sizes

_CONTRIB = "com.microsoft"


class _Builder:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.initializers: list[Any] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self.initializers)}"
        self.initializers.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def weight(self, name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
        """Declare a weight that is handed over as the model loads."""
        tensor = TensorProto(name=name, data_type=kind, dims=shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given")
        self.initializers.append(tensor)
        return name

    def model(self, given: Any, found: Any) -> bytes:
        return helper.make_model(
            helper.make_graph(self.nodes, "tfate", [given], [found], self.initializers),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=9,
        ).SerializeToString()


def encoder_graph(sizes: Sizes) -> bytes:
    """Return a graph from `embedded` `[B, L, width]` to `states` `[B * L, width]`.

    The sequences of a batch have one length, so nothing is masked. Weights are named as in
    `Encoder`, and a kernel's scales by its name and `:scales`.
    """
    graph, width = _Builder(), sizes.width
    op, constant, weight = graph.op, graph.constant, graph.weight
    one, step, tiny = (constant(np.float32(each)) for each in (1, 1 / 127, 1e-12))
    middle, flat, column = constant(np.uint8(128)), *map(constant, ([-1, width], [-1, 1]))
    batch = op("Shape", "embedded", end=2)
    heads_shape = op("Concat", batch, constant([3 * width]), axis=0)
    rows = op("ReduceProd", batch)
    middles = op("Expand", middle, rows)

    def product(values: str, name: str, inputs: int, outputs: int) -> str:
        peaks = op("ReduceMax", op("Abs", values), axes=[1], keepdims=0)
        scales = op("Max", op("Mul", peaks, step), tiny)
        rounded = op("QuantizeLinear", values, scales, middles, axis=0)
        kernel = weight(f"{name}:kernel", inputs, outputs, kind=TensorProto.INT8)
        own = weight(f"{name}:kernel:scales", outputs)
        found = op("MatMulIntegerToFloat", rounded, kernel, one, own, middle, domain=_CONTRIB)
        return op("Mul", found, op("Reshape", scales, column))

    def normalized(values: str, name: str) -> str:
        own = [weight(f"{name}:{each}", width) for each in ("gamma", "beta")]
        return op("LayerNormalization", values, *own, epsilon=sizes.epsilon)

    def residual(states: str, values: str, dense: str, inputs: int, norm: str) -> str:
        # The fused SkipLayerNormalization takes longer than these three ops.
        change = op("Add", product(values, dense, inputs, width), weight(f"{dense}:bias", width))
        return normalized(op("Add", states, change), norm)

    states = normalized(op("Reshape", "embedded", flat), "norm")
    for number in range(1, sizes.layers + 1):
        block = f"block_{number}"
        projected = op(
            "Reshape", product(states, f"{block}:project", width, 3 * width), heads_shape
        )
        parts = [f"{block}_{each}" for each in ("query", "key", "value")]
        graph.nodes.append(helper.make_node("Split", [projected], parts, axis=2))
        bias = weight(f"{block}:project:bias", 3 * width)
        context = op("MultiHeadAttention", *parts, bias, num_heads=sizes.heads, domain=_CONTRIB)
        context = op("Reshape", context, flat)
        states = residual(states, context, f"{block}:merge", width, f"{block}:first_norm")
        inner = product(states, f"{block}:expand", width, sizes.inner)
        inner = op("BiasGelu", inner, weight(f"{block}:expand:bias", sizes.inner), domain=_CONTRIB)
        states = residual(states, inner, f"{block}:contract", sizes.inner, f"{block}:second_norm")
    graph.nodes.append(helper.make_node("Identity", [states], ["states"]))
    return graph.model(
        helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["B", "L", width]),
        helper.make_tensor_value_info("states", TensorProto.FLOAT, ["N", width]),
    )


def overflow_graph() -> bytes:
    """Return a graph that multiplies `values` by a kernel of the largest weights."""
    graph, shape = _Builder(), [32, 32]
    kernel, one = graph.constant(np.full(shape, 127, np.int8)), graph.constant(np.float32(1))
    sums = graph.op("MatMulIntegerToFloat", "values", kernel, one, one, domain=_CONTRIB)
    return graph.model(
        helper.make_tensor_value_info("values", TensorProto.UINT8, shape),
        helper.make_tensor_value_info(sums, TensorProto.FLOAT, shape),
    )

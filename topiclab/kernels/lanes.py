"""Sixteen float32 numbers as one value inside numba kernels.

Numba vectorises plain loops, but not a running sum across lanes, and a sampler that draws without branches needs one.
LLVM fits these values to whatever vector registers the processor has. Numba's cache does not notice a change here:
after one, delete the __pycache__ folder beside this file.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_INT = ir.IntType(32)
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)
_ZEROS = ir.Constant(_FLOATS, None)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_V = _Lanes()
_ARRAY = types.float32[::1]


def aligned_zeros(length: int) -> np.ndarray:
    """float32, starting on a cache line, so that no load straddles two."""
    spare = np.zeros(length + LANES, np.float32)
    return spare[-spare.ctypes.data // 4 % LANES :][:length]


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of (context, builder, up to three LLVM values) callable in kernels."""

    def decorate(emit: Callable[..., Any]) -> Any:
        typed = signature, lambda context, builder, _, values: emit(context, builder, *values)
        by_arity = [lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed]
        return intrinsic(by_arity[len(signature.args) - 1])

    return decorate


def _address(context: Any, builder: Any, array: Any, start: Any) -> Any:
    data = context.make_array(_ARRAY)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _FLOATS.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _INT(0)), empty, ir.Constant(_INTS, None))


@_instruction(_V(_ARRAY, types.intp))
def load(context: Any, builder: Any, array: Any, start: Any) -> Any:
    return builder.load(_address(context, builder, array, start), align=4)


@_instruction(types.void(_ARRAY, types.intp, _V))
def store(context: Any, builder: Any, array: Any, start: Any, lanes: Any) -> Any:
    builder.store(lanes, _address(context, builder, array, start), align=4)
    return context.get_dummy_value()


@_instruction(types.void(_ARRAY, types.intp))
def prefetch(context: Any, builder: Any, array: Any, start: Any) -> Any:
    address = builder.bitcast(_address(context, builder, array, start), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    builder.call(
        cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *map(_INT, (1, 3, 1))]
    )
    return context.get_dummy_value()


@_instruction(_V(types.float32))
def everywhere(context: Any, builder: Any, value: Any) -> Any:
    return _spread(builder, value)


@_instruction(_V(types.int32, types.float32))
def only_at(context: Any, builder: Any, lane: Any, value: Any) -> Any:
    """`value` in that lane, if it is one from 0 to 15, and 0 in the others."""
    chosen = builder.icmp_signed("==", ir.Constant(_INTS, list(map(_INT, range(LANES)))), _spread(builder, lane))
    return builder.select(chosen, _spread(builder, value), _ZEROS)


@_instruction(_V(_V))
def at_least_zero(context: Any, builder: Any, lanes: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", lanes, _ZEROS), lanes, _ZEROS)


@_instruction(_V(_V))
def running_sum(context: Any, builder: Any, lanes: Any) -> Any:
    for shift in (1, 2, 4, 8):
        picks = ir.Constant(_INTS, [_INT(LANES + lane - shift) for lane in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(_ZEROS, lanes, picks))
    return lanes


@_instruction(_V(_V))
def last_everywhere(context: Any, builder: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(lanes, _ZEROS, ir.Constant(_INTS, [_INT(LANES - 1)] * LANES))


@_instruction(types.intp(_V))
def count_positive(context: Any, builder: Any, lanes: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered(">", lanes, _ZEROS), ir.IntType(LANES))
    return builder.ctpop(builder.zext(mask, context.get_value_type(types.intp)))


def _define(operation: Callable[..., Any], name: str) -> None:
    apply = _instruction(_V(_V, _V))(lambda _, builder, a, b: getattr(builder, name)(a, b))
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _V else None)


for _operation, _name in {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}.items():
    _define(_operation, _name)

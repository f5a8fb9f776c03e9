"""Sixteen or eight float32 numbers as one value inside numba kernels.

Numba vectorises long, plain loops only: not a running sum across lanes, which a sampler needs to draw without branches,
nor a row of 2 to 40 coordinates. LLVM fits these values to whatever vector registers the processor has.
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

WIDE, NARROW = 16, 8
_INT = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, width: int, *flags: str) -> None:
        super().__init__(f"Lanes{width}{flags}")
        self.vector, self.flags = ir.VectorType(ir.FloatType(), width), flags


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


# Only `_NARROW` may fuse a product with a sum, which rounds differently from one processor to another.
_WIDE, _NARROW, _UNFUSED = _Lanes(WIDE), _Lanes(NARROW, "contract"), _Lanes(NARROW)
_ARRAY = types.float32[::1]


def aligned_zeros(length: int) -> np.ndarray:
    """float32, on cache lines of its own, so that no load straddles two and no two threads write to one."""
    spare = np.zeros(length + 2 * WIDE, np.float32)
    return spare[-spare.ctypes.data // 4 % WIDE :][:length]


def _instruction(output: Any, *inputs: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function of (builder, up to three LLVM values) callable in kernels. An array arrives as its address.

    Among the types, `_Lanes` stands for lanes of the width that the kernel passes.
    """

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            if inputs[0] is _ARRAY:
                values = context.make_array(_ARRAY)(context, builder, values[0]).data, *values[1:]
            return emit(builder, *values)

        def typed(*given: Any) -> Any:
            lanes: Any = next((kind for kind in given if isinstance(kind, _Lanes)), None)
            returned, *taken = (lanes if kind is _Lanes else kind for kind in (output, *inputs))
            return returned(*taken), generate

        by_arity = [lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c)]
        return intrinsic(by_arity[len(inputs) - 1])

    return decorate


def _at(builder: Any, array: Any, start: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), kind.as_pointer())


def _numbers(numbers: Any) -> Any:
    return ir.Constant(ir.VectorType(_INT, len(numbers)), list(map(_INT, numbers)))


def _picked(builder: Any, lanes: Any, picks: list[int]) -> Any:
    """The lanes with these numbers. A number past the last lane gives 0."""
    return builder.shuffle_vector(lanes, lanes.type(None), _numbers(picks))


def _spread(builder: Any, value: Any, width: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, width)(None), value, _INT(0))
    return _picked(builder, first, [0] * width)


def _loader(lanes: _Lanes) -> Any:
    return _instruction(lanes, _ARRAY, types.intp)(
        lambda builder, array, start: builder.load(_at(builder, array, start, lanes.vector), align=4)
    )


load_wide, load_narrow, load_unfused = _loader(_WIDE), _loader(_NARROW), _loader(_UNFUSED)
"""The lanes from `array[start]` on, unchecked."""


@_instruction(types.void, _ARRAY, types.intp, _Lanes)
def store(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _at(builder, array, start, lanes.type), align=4)


@_instruction(types.void, _ARRAY, types.intp)
def prefetch(builder: Any, array: Any, start: Any) -> None:
    address = _at(builder, array, start, ir.IntType(8))
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, *map(_INT, (1, 3, 1))])


@_instruction(_WIDE, types.float32)
def everywhere(builder: Any, value: Any) -> Any:
    return _spread(builder, value, WIDE)


@_instruction(_UNFUSED, types.float32)
def unfused(builder: Any, value: Any) -> Any:
    """`value` in each of eight lanes."""
    return _spread(builder, value, NARROW)


@_instruction(_WIDE, types.int32, types.float32)
def only_at(builder: Any, lane: Any, value: Any) -> Any:
    """`value` in that lane, if it is one from 0 to 15, and 0 in the others."""
    chosen = builder.icmp_signed("==", _numbers(range(WIDE)), _spread(builder, lane, WIDE))
    return builder.select(chosen, _spread(builder, value, WIDE), _WIDE.vector(None))


@_instruction(_Lanes, _Lanes)
def at_least_zero(builder: Any, lanes: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", lanes, lanes.type(None)), lanes, lanes.type(None))


@_instruction(_Lanes, _Lanes, types.float32)
def clipped(builder: Any, lanes: Any, limit: Any) -> Any:
    """Each value held between −limit and limit."""
    for side, bound in (("<", limit), (">", builder.fneg(limit))):
        bounds = _spread(builder, bound, lanes.type.count)
        lanes = builder.select(builder.fcmp_ordered(side, lanes, bounds), lanes, bounds)
    return lanes


@_instruction(_Lanes, _Lanes)
def running_sum(builder: Any, lanes: Any) -> Any:
    """Within pairs, then fours, and so on, since AVX2 is slow to move numbers between the halves of a register."""
    width = lanes.type.count
    for span in (1 << power for power in range(width.bit_length() - 1)):
        end_of_earlier_half = [lane // span * span - 1 if lane & span else width for lane in range(width)]
        lanes = builder.fadd(lanes, _picked(builder, lanes, end_of_earlier_half))
    return lanes


@_instruction(types.float32, _NARROW)
def total(builder: Any, lanes: Any) -> Any:
    for step in (4, 2, 1):
        lanes = builder.fadd(lanes, _picked(builder, lanes, [lane ^ step for lane in range(NARROW)]))
    return builder.extract_element(lanes, _INT(0))


@_instruction(_Lanes, _Lanes)
def last_everywhere(builder: Any, lanes: Any) -> Any:
    return _picked(builder, lanes, [lanes.type.count - 1] * lanes.type.count)


@_instruction(types.uint64, _Lanes, _Lanes)
def count_below(builder: Any, lanes: Any, limits: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered("<", lanes, limits), ir.IntType(lanes.type.count))
    return builder.ctpop(builder.zext(mask, ir.IntType(64)))


@_instruction(types.int64, _WIDE)
def count_positive(builder: Any, lanes: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered(">", lanes, lanes.type(None)), ir.IntType(WIDE))
    return builder.ctpop(builder.zext(mask, ir.IntType(64)))


def _define(operation: Callable[..., Any], name: str) -> None:
    """Lanes on the left; lanes or one number on the right."""

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba wants the very signature of the lambda
        if not isinstance(left, _Lanes):
            return None

        @_instruction(left, left, left if right == left else types.float32)
        def apply(builder: Any, a: Any, b: Any) -> Any:
            b = b if right == left else _spread(builder, b, a.type.count)
            return getattr(builder, name)(a, b, flags=left.flags)

        return lambda left, right: apply(left, right)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")

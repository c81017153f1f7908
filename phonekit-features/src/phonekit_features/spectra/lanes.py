"""A numba type for a SIMD register of float32, with +, - and *.

LLVM will not vectorise a butterfly by itself: it cannot tell that the rows do not overlap.
The operations carry no fast-math flag, so each lane is rounded as NumPy would round it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
"""Typed as its callers see it: without the first parameter, which is numba's."""

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class LanesType(types.Type):
    pass


_lanes = LanesType("lanes")


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        models.PrimitiveModel.__init__(self, manager, kind, _VECTOR)


def _vector(builder: Any, numbers: list[Any]) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, cgutils.int32_t(lane))
    return vector


def _define(operation: Any, instruction: str) -> None:
    """Lanes with lanes, or one float32 on the left with lanes."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            first = values[0] if left == _lanes else _vector(builder, [values[0]] * LANES)
            return getattr(builder, instruction)(first, values[1])

        return _lanes(left, right), generate

    @overload(operation, strict=False)
    def implementation(left: Any, right: Any) -> Any:
        if left in (_lanes, types.float32) and right == _lanes:
            return lambda left, right: apply(left, right)
        return None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


@intrinsic
def rows_of(typing: Any, matrix: Any) -> Any:
    """A pointer to the rows of a (rows, LANES) float32 matrix that numba allocated, and so aligned.

    It does not keep the matrix alive.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(matrix)(context, builder, values[0]).data
        return builder.bitcast(data, _VECTOR.as_pointer())

    return types.CPointer(_lanes)(matrix), generate


@intrinsic
def columns_of(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """The columns of the LANES x LANES block at `matrix[row, column]`, whose rows are contiguous.

    Where the block passes the matrix's last row, that row is repeated.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(matrix)(context, builder, values[0])
        last = builder.sub(builder.extract_value(array.shape, 0), cgutils.intp_t(1))
        rows = []
        for lane in range(LANES):
            index = builder.add(values[1], cgutils.intp_t(lane))
            index = builder.select(builder.icmp_signed("<", index, last), index, last)
            start = cgutils.get_item_pointer(context, builder, matrix, array, [index, values[2]])
            rows.append(builder.load(builder.bitcast(start, _VECTOR.as_pointer()), align=4))
        return cgutils.pack_array(builder, _transposed(builder, rows))

    return types.UniTuple(_lanes, LANES)(matrix, types.intp, types.intp), generate


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Swap the off-diagonal quarters of the block, then of its quarters, and so on."""
    mask = ir.VectorType(cgutils.int32_t, LANES)
    for side in (4, 2, 1):
        upper = mask([LANES + i - side if i & side else i for i in range(LANES)])
        lower = mask([LANES + i if i & side else i + side for i in range(LANES)])
        rows = [
            builder.shuffle_vector(rows[i & ~side], rows[i | side], lower if i & side else upper)
            for i in range(LANES)
        ]
    return rows

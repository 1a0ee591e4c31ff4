"""Vectors of small integers as Numba types: a rank for each column, and a value for each hidden unit.

Both add and subtract element by element.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_builtin
from numba.extending import models, register_model

from marlin.kernel.machine import wasm
from marlin.kernel.machine.bits import LANES, emit_count, emit_nonzero, emit_repeated
from marlin.kernel.machine.primitives import Int, declare, primitive
from marlin.kernel.machine.target import FOR_WASM, GEOMETRY
from marlin.kernel.shared.weights import UNITS

Ranks: TypeAlias = int
"""In annotations: a number for each column."""

Units: TypeAlias = int
"""In annotations: a number for each hidden unit."""

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_RANKS = ir.VectorType(_INT, LANES)
_UNITS = ir.VectorType(ir.IntType(16), UNITS)


class _NumbersType(types.Type):  # type: ignore[misc]
    pass


_RANKS_TYPE, _UNITS_TYPE = _NumbersType("Ranks"), _NumbersType("Units")


@register_model(_NumbersType)
class _NumbersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, type_: Any) -> None:
        super().__init__(manager, type_, _RANKS if type_ is _RANKS_TYPE else _UNITS)


for _function in (operator.add, operator.iadd, operator.sub, operator.isub):
    declare(_function, lambda left, right: left if isinstance(left, _NumbersType) and left is right else None)
lower_builtin(operator.add, _NumbersType, _NumbersType)(lambda _, builder, call, pair: builder.add(*pair))
lower_builtin(operator.sub, _NumbersType, _NumbersType)(lambda _, builder, call, pair: builder.sub(*pair))


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}i32"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [vector.type]), name)
    return builder.sext(builder.call(function, [vector]), _WORD)


def _repeated(builder: Any, number: Any, type_: Any) -> Any:
    return emit_repeated(builder, builder.trunc(number, type_.element), type_)


@primitive(_RANKS_TYPE)
def ranks_at(builder: Any, words: Any) -> Any:
    """Read a rank for each lane from consecutive words."""
    vector = builder.bitcast(words, ir.VectorType(_WORD, LANES).as_pointer())
    return builder.trunc(builder.load(vector, align=8), _RANKS)


@primitive(types.CPointer(Int))
def side_by_side(builder: Any, *ranks: Any) -> Any:
    """Sets of ranks as consecutive words, which are on the stack until the caller returns."""
    words = [builder.sext(each, ir.VectorType(_WORD, LANES)) for each in ranks]
    return builder.bitcast(
        cgutils.alloca_once_value(builder, cgutils.pack_array(builder, words)), _WORD.as_pointer()
    )


@primitive(_RANKS_TYPE)
def for_any(builder: Any, cells: Any, weight: Any) -> Any:
    """`weight` in each lane that holds a cell, and 0 in the others."""
    holding = emit_nonzero(builder, cells, True)
    return builder.select(holding, _repeated(builder, weight, _RANKS), _RANKS(None))


@primitive(_RANKS_TYPE)
def for_each(builder: Any, cells: Any, weight: Any) -> Any:
    """`weight` times the number of cells in each lane."""
    return builder.mul(builder.trunc(emit_count(builder, cells), _RANKS), _repeated(builder, weight, _RANKS))


@primitive(Int)
def best_column(builder: Any, ranks: Any, columns: Any) -> Any:
    """The highest-ranked of a set of columns that is not empty. Of equals, the most central."""
    order = [*GEOMETRY.centre_first, *range(GEOMETRY.width, LANES)]
    tie_breaks = _RANKS([_INT(((15 - order.index(column)) << 4) | column) for column in range(LANES)])
    bits = builder.and_(
        _repeated(builder, columns, _RANKS), _RANKS([_INT(1 << lane) for lane in range(LANES)])
    )
    ranks = builder.or_(builder.shl(ranks, _RANKS(8)), tie_breaks)
    ranks = builder.select(builder.icmp_signed("==", bits, _RANKS(None)), _RANKS(-(2**31)), ranks)
    return builder.and_(_reduce(builder, "smax", ranks), _WORD(15))


@primitive(_UNITS_TYPE)
def row(builder: Any, matrix: Any, index: Any) -> Any:
    """One row of a matrix of 8-bit integers."""
    rows = builder.bitcast(matrix, ir.VectorType(ir.IntType(8), UNITS).as_pointer())
    return builder.sext(builder.load(builder.gep(rows, [index]), align=1), _UNITS)


@primitive(_UNITS_TYPE)
def clipped(builder: Any, units: Any, top: Any) -> Any:
    """Each value brought into -1..top.

    A floor of 0 would tell LLVM that the values are unsigned, and it then misses the one instruction
    that multiplies and adds signed pairs.
    """
    tops = _repeated(builder, top, _UNITS)
    units = builder.select(builder.icmp_signed(">", units, tops), tops, units)
    return builder.select(builder.icmp_signed("<", units, _UNITS(-1)), _UNITS(-1), units)


@primitive(Int)
def weighted_squares(builder: Any, units: Any, weights: Any) -> Any:
    """The sum of each unit's square times its weight. A unit times its weight must fit 16 bits."""
    ints, products = ir.VectorType(_INT, UNITS), builder.mul(units, weights)
    if FOR_WASM:
        return _reduce(builder, "add", wasm.dot(builder, units, products))
    return _reduce(builder, "add", builder.mul(builder.sext(units, ints), builder.sext(products, ints)))


@primitive(_UNITS_TYPE)
def units_at(builder: Any, words: Any) -> Any:
    """Read a value for each unit."""
    return builder.load(builder.bitcast(words, _UNITS.as_pointer()), align=8)


@primitive(types.none)
def set_units(builder: Any, words: Any, units: Any) -> None:
    """Write what `units_at` reads."""
    builder.store(units, builder.bitcast(words, _UNITS.as_pointer()), align=8)

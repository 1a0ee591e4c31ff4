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
from marlin.kernel.machine.bits import NINTH, PACKED, emit_count, emit_nonzero, emit_repeated, emit_rows
from marlin.kernel.machine.primitives import Int, declare, in_parts, parts_of, primitive
from marlin.kernel.machine.target import FOR_WASM, GEOMETRY
from marlin.kernel.shared.weights import UNITS

Ranks: TypeAlias = int
"""In annotations: a number for each column."""

Units: TypeAlias = int
"""In annotations: a number for each hidden unit."""

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_INTS, _WORDS = ir.VectorType(_INT, PACKED), ir.VectorType(_WORD, PACKED)
_RANKS = ir.LiteralStructType([_INTS, _INT]) if NINTH else _INTS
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
lower_builtin(operator.add, _NumbersType, _NumbersType)(
    lambda _, builder, call, pair: in_parts(ir.IRBuilder.add)(builder, *pair)
)
lower_builtin(operator.sub, _NumbersType, _NumbersType)(lambda _, builder, call, pair: builder.sub(*pair))


def _reduce(builder: Any, operation: str, vector: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{vector.type.count}i32"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [vector.type]), name)
    return builder.sext(builder.call(function, [vector]), _WORD)


def _repeated(builder: Any, number: Any, type_: Any) -> Any:
    if type_ == _INT:
        return builder.trunc(number, _INT)
    return emit_repeated(builder, builder.trunc(number, type_.element), type_)


def _ints_for(part: Any) -> Any:
    return _INTS if isinstance(part.type, ir.VectorType) else _INT


@primitive(_RANKS_TYPE)
def ranks_at(builder: Any, words: Any) -> Any:
    """Read a rank for each lane from consecutive words."""
    vector = builder.trunc(builder.load(builder.bitcast(words, _WORDS.as_pointer()), align=8), _INTS)
    if not NINTH:
        return vector
    ninth = builder.trunc(builder.load(builder.gep(words, [_WORD(PACKED)])), _INT)
    return cgutils.make_anonymous_struct(builder, [vector, ninth])


@primitive(types.CPointer(Int))
def side_by_side(builder: Any, *ranks: Any) -> Any:
    """Sets of ranks as words, `LANES` to a set, which are on the stack until the caller returns."""
    widened = in_parts(lambda _, part: builder.sext(part, _WORD if part.type == _INT else _WORDS))
    return emit_rows(builder, *(widened(builder, each) for each in ranks))


@primitive(_RANKS_TYPE)
@in_parts
def for_any(builder: Any, cells: Any, weight: Any) -> Any:
    """`weight` in each lane that holds a cell, and 0 in the others."""
    holding, type_ = emit_nonzero(builder, cells, True), _ints_for(cells)
    return builder.select(holding, _repeated(builder, weight, type_), type_(None))


@primitive(_RANKS_TYPE)
@in_parts
def for_each(builder: Any, cells: Any, weight: Any) -> Any:
    """`weight` times the number of cells in each lane."""
    type_ = _ints_for(cells)
    return builder.mul(builder.trunc(emit_count(builder, cells), type_), _repeated(builder, weight, type_))


@primitive(Int)
def best_column(builder: Any, ranks: Any, columns: Any) -> Any:
    """The highest-ranked of a set of columns that is not empty. Of equals, the most central."""
    order = [*GEOMETRY.centre_first, *range(GEOMETRY.width, PACKED)]
    tie_breaks = [_INT(((15 - order.index(column)) << 4) | column) for column in range(len(order))]
    bits = [_INT(1 << column) for column in range(len(order))]

    def marked(part: Any) -> Any:
        type_ = part.type
        bit, tie_break = (each[-1] if type_ == _INT else _INTS(each[:PACKED]) for each in (bits, tie_breaks))
        absent = builder.icmp_signed("==", builder.and_(_repeated(builder, columns, type_), bit), type_(None))
        return builder.select(absent, type_(-(2**31)), builder.or_(builder.shl(part, type_(8)), tie_break))

    vector, *ninth = map(marked, parts_of(builder, ranks))
    best = _reduce(builder, "smax", vector)
    for rank in (builder.sext(each, _WORD) for each in ninth):
        best = builder.select(builder.icmp_signed(">", rank, best), rank, best)
    return builder.and_(best, _WORD(15))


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

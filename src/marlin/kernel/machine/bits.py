"""Bitboards as Numba types: one board (`BOARD_TYPE`), or a board for each column in SIMD lanes.

Both take the bit operators, addition and subtraction, so a plain function of bitboards compiles for
either. A single board mixed with lanes is copied to every lane. The vectors are generic LLVM IR,
which becomes whatever the processor has. All SIMD is in this package.

A board is 64 or 128 bits. Processors have no 128-bit lanes, so wide lanes are stored as all the low
words followed by all the high words, and carries between the two are spelled out.

A ninth column would double the vectors, so its lane is one board beside them. The processor works on that
with the units that vectors leave idle.
"""

import operator
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, TypeAlias, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant
from numba.extending import models, register_model, typeof_impl

from marlin.kernel.machine import wasm
from marlin.kernel.machine.primitives import Int, declare, in_parts, parts_of, pick, primitive
from marlin.kernel.machine.target import BITS, FOR_WASM, GEOMETRY
from marlin.kernel.shared.records import lane_count

Bits: TypeAlias = int
"""In annotations: a set of cells, on one board or in lanes."""

WIDE = BITS > 64
LANES = lane_count(GEOMETRY.width)
NINTH = GEOMETRY.width == 9
PACKED = 8 if NINTH else LANES
"""The lanes that are in a vector."""
_WORD = ir.IntType(64)
_BOARD = ir.IntType(128 if WIDE else 64)
_WORDS = ir.VectorType(_WORD, PACKED)
_VECTOR = ir.VectorType(_WORD, 2 * PACKED) if WIDE else _WORDS
_LANES = ir.LiteralStructType([_VECTOR, _BOARD]) if NINTH else _VECTOR


class _BitsType(types.Type):  # type: ignore[misc]
    pass


BOARD_TYPE = _BitsType("Board")
_LANES_TYPE = _BitsType("Lanes")
_ON_STACK_TYPE = types.CPointer(Int)


@register_model(_BitsType)
class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, type_: Any) -> None:
        super().__init__(manager, type_, _BOARD if type_ is BOARD_TYPE else _LANES)


class _Constant:
    def __init__(self, type_: Any, value: Any) -> None:
        self.type, self.value = type_, value


typeof_impl.register(_Constant)(lambda constant, _: constant.type)
lower_constant(_BitsType)(lambda context, builder, type_, constant: constant.value)


def boards_type(fields: Any) -> Any:
    """The Numba type of a named tuple of single boards."""
    return types.NamedUniTuple(BOARD_TYPE, len(fields._fields), fields)


def board(cells: int) -> Bits:
    """A constant board."""
    return cast(Bits, _Constant(BOARD_TYPE, _BOARD(cells)))


def lanes(boards: Iterable[int]) -> Bits:
    """Constant lanes, a board for each column."""
    padded = [*boards, *[0] * LANES]
    words = [cells % 2**64 for cells in padded[:PACKED]] + [cells >> 64 for cells in padded[:PACKED] if WIDE]
    vector = _VECTOR([_WORD(word) for word in words])
    return cast(Bits, _Constant(_LANES_TYPE, _LANES([vector, _BOARD(padded[PACKED])]) if NINTH else vector))


def _halves(builder: Any, value: Any) -> tuple[Any, Any]:
    return pick(builder, value, value, range(PACKED)), pick(builder, value, value, range(PACKED, 2 * PACKED))


def _joined(builder: Any, low: Any, high: Any) -> Any:
    return pick(builder, low, high, range(2 * PACKED))


def emit_repeated(builder: Any, number: Any, type_: Any = _WORDS) -> Any:
    """A vector with this number in every element."""
    first = builder.insert_element(type_(None), number, _WORD(0))
    return pick(builder, first, first, [0] * type_.count)


def _widened(builder: Any, value: Any, type_: Any) -> Any:
    """An integer as a board, or either of them as lanes."""
    if value.type == type_:
        return value
    value = builder.zext(value, _BOARD)
    if type_ == _BOARD:
        return value
    low = _in_used_lanes(builder, builder.trunc(value, _WORD))
    return _joined(builder, low, _in_used_lanes(builder, _high_word(builder, value))) if WIDE else low


def _in_used_lanes(builder: Any, word: Any) -> Any:
    """A register whose lanes are all past the last column gets zeros, so that its work is folded away."""
    places = [lane if lane < -(-GEOMETRY.width // 4) * 4 else PACKED for lane in range(PACKED)]
    return pick(builder, emit_repeated(builder, word), _WORDS(None), places)


def _from_words(builder: Any, low: Any, high: Any) -> Any:
    return builder.or_(builder.zext(low, _BOARD), builder.shl(builder.zext(high, _BOARD), _BOARD(64)))


def _high_word(builder: Any, value: Any) -> Any:
    return builder.trunc(builder.lshr(value, _BOARD(64)), _WORD) if WIDE else _WORD(0)


def _alike(builder: Any, *values: Any) -> list[Any]:
    type_ = _VECTOR if any(value.type == _VECTOR for value in values) else _BOARD
    return [_widened(builder, value, type_) for value in values]


def _arithmetic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        apply = getattr(builder, name)
        left, right = _alike(builder, left, right)
        if not (WIDE and left.type == _VECTOR and name in ("add", "sub")):
            return apply(left, right)
        (low, high), (other_low, other_high) = _halves(builder, left), _halves(builder, right)
        result = apply(low, other_low)
        carry = builder.icmp_unsigned("<" if name == "add" else ">", result, low)
        return _joined(builder, result, apply(apply(high, other_high), builder.zext(carry, _WORDS)))

    return emit


def _shift(name: str, opposite: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any, distance: Any) -> Any:
        def by(way: str, words: Any, places: Any) -> Any:
            in_range = builder.icmp_unsigned("<", places, _WORD(64))
            return builder.select(
                in_range, getattr(builder, way)(words, emit_repeated(builder, places)), _WORDS(None)
            )

        if value.type == _BOARD and WIDE and FOR_WASM:
            return wasm.shift_double(builder, name, opposite, value, distance)
        if value.type == _BOARD:
            return getattr(builder, name)(value, builder.zext(distance, _BOARD))
        if not WIDE:
            return by(name, value, distance)
        order = 1 if name == "shl" else -1
        source, sink = _halves(builder, value)[::order]
        spill = by(opposite, source, builder.sub(_WORD(64), distance))
        spill = builder.or_(spill, by(name, source, builder.sub(distance, _WORD(64))))
        halves = by(name, source, distance), builder.or_(by(name, sink, distance), spill)
        return _joined(builder, *halves[::order])

    return emit


def _widest(*operands: Any) -> Any:
    return next((type_ for type_ in (_LANES_TYPE, BOARD_TYPE) if type_ in operands), None)


def _truth(*operands: Any) -> Any:
    return types.boolean if _widest(*operands) is BOARD_TYPE else None


def _overload(functions: Iterable[Any], result: Any, emit: Callable[..., Any], arity: int = 2) -> None:
    forms = [(_BitsType,)] if arity == 1 else [(_BitsType, _BitsType), (_BitsType, Int), (Int, _BitsType)]
    for function in functions:
        declare(function, result)
        for form in forms:
            lower_builtin(function, *form)(lambda _, builder, call, values: in_parts(emit)(builder, *values))


def _comparison(relation: str) -> Callable[..., Any]:
    return lambda builder, *values: builder.icmp_unsigned(relation, *_alike(builder, *values))


_overload([operator.and_, operator.iand], _widest, _arithmetic("and_"))
_overload([operator.or_, operator.ior], _widest, _arithmetic("or_"))
_overload([operator.xor, operator.ixor], _widest, _arithmetic("xor"))
_overload([operator.add, operator.iadd], _widest, _arithmetic("add"))
_overload([operator.sub, operator.isub], _widest, _arithmetic("sub"))
_overload([operator.lshift, operator.ilshift], _widest, _shift("shl", "lshr"))
_overload([operator.rshift, operator.irshift], _widest, _shift("lshr", "shl"))
_overload([operator.eq], _truth, _comparison("=="))
_overload([operator.ne], _truth, _comparison("!="))
_overload([operator.lt], _truth, _comparison("<"))
_overload([operator.invert], _widest, lambda builder, value: builder.not_(value), arity=1)
_overload([bool], _truth, lambda builder, value: _comparison("!=")(builder, value, _BOARD(0)), arity=1)
_overload(
    [operator.not_], _truth, lambda builder, value: _comparison("==")(builder, value, _BOARD(0)), arity=1
)


def _call(builder: Any, name: str, value: Any, *flags: Any) -> Any:
    type_ = ir.FunctionType(value.type, [operand.type for operand in (value, *flags)])
    suffix = f"v{value.type.count}i64" if value.type == _VECTOR else value.type
    function = cgutils.get_or_insert_function(builder.module, type_, f"llvm.{name}.{suffix}")
    return builder.call(function, [value, *flags])


def emit_nonzero(builder: Any, value: Any, narrow: bool = False) -> Any:
    """Whether a board, or each lane, holds any cell. With `narrow`, the lanes are not to select words."""
    if WIDE and value.type == _VECTOR:
        value = builder.or_(*_halves(builder, value))
    if narrow and FOR_WASM and value.type == _WORDS:
        value = wasm.folded(builder, value)
    return builder.icmp_unsigned("!=", value, value.type(None))


def emit_mask(builder: Any, flags: Any, compared: Any) -> Any:
    """A bit for each of a vector of flags, which come from elements of the type `compared`."""
    if FOR_WASM:
        return wasm.bit_mask(builder, flags, compared)
    return builder.bitcast(flags, ir.IntType(flags.type.count))


def emit_count(builder: Any, boards: Any) -> Any:
    """The number of cells on a board, or in each lane of a vector."""
    if boards.type == _BOARD:
        return _call(builder, "ctpop", boards)
    counts = wasm.counts(builder, boards) if FOR_WASM else _call(builder, "ctpop", boards)
    return builder.add(*_halves(builder, counts)) if WIDE else counts


def emit_rows(builder: Any, *rows: Any) -> Any:
    """Put on the stack some rows of a word for each lane, `LANES` words apart."""
    room = cgutils.alloca_once(builder, ir.ArrayType(ir.VectorType(_WORD, LANES), len(rows)))
    words = builder.bitcast(room, _WORD.as_pointer())
    for number, row in enumerate(rows):
        for start, part in zip((0, PACKED), parts_of(builder, row), strict=False):
            place = builder.gep(words, [_WORD(number * LANES + start)])
            builder.store(part, builder.bitcast(place, part.type.as_pointer()))
    return words


def _stacked(builder: Any, boards: Any) -> Any:
    def half(number: int, builder: Any, part: Any) -> Any:
        if part.type == _VECTOR:
            return _halves(builder, part)[number]
        return _high_word(builder, part) if number else builder.trunc(part, _WORD)

    rows = [in_parts(partial(half, number))(builder, boards) for number in (0, 1)] if WIDE else [boards]
    return emit_rows(builder, *rows)


@primitive(BOARD_TYPE)
def from_words(builder: Any, low: Any, high: Any) -> Any:
    """The board with these low and high 64 bits."""
    return _from_words(builder, low, high) if WIDE else low


@primitive(Int)
def low_word(builder: Any, cells: Any) -> Any:
    """The low 64 bits of a board."""
    return builder.trunc(cells, _WORD)


@primitive(Int)
def high_word(builder: Any, cells: Any) -> Any:
    """The bits of a board past the first 64."""
    return _high_word(builder, cells)


@primitive(
    lambda boards: (
        _ON_STACK_TYPE
        if boards is _LANES_TYPE
        else types.NamedUniTuple(_ON_STACK_TYPE, boards.count, boards.instance_class)
    )
)
def on_stack(builder: Any, boards: Any) -> Any:
    """Lanes, or a named tuple of them, put on the stack for `lane` to read until the caller returns."""
    if boards.type == _LANES:
        return _stacked(builder, boards)
    copies = [_stacked(builder, field) for field in cgutils.unpack_tuple(builder, boards)]
    return cgutils.pack_array(builder, copies)


@primitive(BOARD_TYPE)
def lane(builder: Any, boards: Any, column: Any) -> Any:
    """The board in one column's lane. In a loop, it is quicker from lanes that are `on_stack`."""
    if NINTH and boards.type == _LANES:
        boards = _stacked(builder, boards)

    def word(index: Any) -> Any:
        if boards.type == _VECTOR:
            return builder.extract_element(boards, index)
        return builder.load(builder.gep(boards, [index]))

    return (
        _from_words(builder, word(column), word(builder.add(column, _WORD(LANES)))) if WIDE else word(column)
    )


@primitive(Int)
def columns_with(builder: Any, boards: Any) -> Any:
    """The set of columns, a bit each, whose lane holds any cell."""
    vector, *ninth = parts_of(builder, boards)
    columns = builder.zext(emit_mask(builder, emit_nonzero(builder, vector, True), ir.IntType(32)), _WORD)
    for cells in ninth:
        columns = builder.or_(columns, builder.select(emit_nonzero(builder, cells), _WORD(256), _WORD(0)))
    return columns


@primitive(_widest)
@in_parts
def if_any(builder: Any, cells: Any, then: Any, otherwise: Any) -> Any:
    """``then if cells else otherwise``, lane by lane."""
    cells, then, otherwise = _alike(builder, cells, then, otherwise)
    condition = emit_nonzero(builder, cells)
    if WIDE and cells.type == _VECTOR:
        condition = _joined(builder, condition, condition)
    return builder.select(condition, then, otherwise)


@primitive(_widest)
@in_parts
def lesser(builder: Any, left: Any, right: Any) -> Any:
    """The lesser of two boards as unsigned numbers, lane by lane."""
    if not (WIDE and left.type == _VECTOR):
        return builder.select(builder.icmp_unsigned("<", left, right), left, right)
    (low, high), (other_low, other_high) = _halves(builder, left), _halves(builder, right)
    less = builder.select(
        builder.icmp_unsigned("==", high, other_high),
        builder.icmp_unsigned("<", low, other_low),
        builder.icmp_unsigned("<", high, other_high),
    )
    return builder.select(_joined(builder, less, less), left, right)


@primitive(Int)
def count(builder: Any, members: Any) -> Any:
    """How many bits of a board or an integer are set."""
    return builder.trunc(_call(builder, "ctpop", members), _WORD)


@primitive(Int)
def first(builder: Any, members: Any) -> Any:
    """The index of the lowest set bit of a board or an integer, which must have one."""
    return builder.trunc(_call(builder, "cttz", members, ir.IntType(1)(1)), _WORD)


@primitive(_widest)
def swap_bytes(builder: Any, cells: Any) -> Any:
    """A board of one word, or each lane, with its bytes in reverse order."""
    return (
        wasm.swap_bytes(builder, cells)
        if FOR_WASM and cells.type == _BOARD
        else _call(builder, "bswap", cells)
    )


@primitive(Int)
def scale(builder: Any, fraction: Any, size: Any) -> Any:
    """``fraction * size >> 64``, with both taken as unsigned. `size` counts something in memory."""
    if FOR_WASM:
        return wasm.scale(builder, fraction, size)
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(fraction, wide), builder.zext(size, wide))
    return builder.trunc(builder.lshr(product, wide(64)), _WORD)


@primitive(Int)
def top_bits(builder: Any, word: Any, number: Any) -> Any:
    """So many of a word's highest bits, at least one, as an unsigned integer."""
    return builder.lshr(word, builder.sub(_WORD(64), number))


@primitive(Int)
def last(builder: Any, members: Any) -> Any:
    """The index of the highest set bit of an integer, which must have one."""
    return builder.sub(_WORD(63), _call(builder, "ctlz", members, ir.IntType(1)(1)))


class _MembersType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        super().__init__(f"Members{bits}", Int)
        self.bits = bits


members_type = cache(_MembersType)
"""The Numba type of an iterator over the set bits of an integer of so many bits, which is on the stack."""


@register_model(_MembersType)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, type_: Any) -> None:
        super().__init__(manager, type_, ir.IntType(type_.bits).as_pointer())


@primitive(members_type(64))
def each(builder: Any, columns: Any) -> Any:
    """Iterate over a set of columns, from the left."""
    return cgutils.alloca_once_value(builder, columns)


@lower_builtin("iternext", _MembersType)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_member(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", rest, rest.type(0)))
    member = _call(builder, "cttz", rest, ir.IntType(1)(1))
    result.yield_((builder.zext if rest.type.width < 64 else builder.trunc)(member, _WORD))
    builder.store(builder.and_(rest, builder.sub(rest, rest.type(1))), values[0])

"""What WebAssembly needs spelled out. Each function gives just what the generic IR in its caller does.

For 128-bit shifts and products LLVM would call a library, and the kernel is linked with none. And its
vectors hold 128 bits, so a long one takes many steps to narrow or sum, unless it is done as here.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from marlin.kernel.machine.primitives import pick

_INT, _WORD, _DOUBLE = ir.IntType(32), ir.IntType(64), ir.IntType(128)


def shift_double(builder: Any, name: str, opposite: str, value: Any, distance: Any) -> Any:
    """A 128-bit integer shifted by less than 128, a word at a time."""

    def by(way: str, word: Any, places: Any) -> Any:
        in_range = builder.icmp_unsigned("<", places, _WORD(64))
        return builder.select(in_range, getattr(builder, way)(word, places), _WORD(0))

    order = 1 if name == "shl" else -1
    source, sink = [builder.trunc(word, _WORD) for word in (value, builder.lshr(value, _DOUBLE(64)))][::order]
    spill = by(opposite, source, builder.sub(_WORD(64), distance))
    spill = builder.or_(spill, by(name, source, builder.sub(distance, _WORD(64))))
    low, high = [by(name, source, distance), builder.or_(by(name, sink, distance), spill)][::order]
    return builder.or_(builder.zext(low, _DOUBLE), builder.shl(builder.zext(high, _DOUBLE), _DOUBLE(64)))


def scale(builder: Any, fraction: Any, size: Any) -> Any:
    """``fraction * size >> 64``, for a size under 2**32. All are, in 32-bit memory."""
    half, mask = _WORD(32), _WORD(2**32 - 1)
    low, high = builder.and_(fraction, mask), builder.lshr(fraction, half)
    carried = builder.lshr(builder.mul(low, size), half)
    return builder.lshr(builder.add(builder.mul(high, size), carried), half)


def _instruction(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    type_ = ir.FunctionType(result, [operand.type for operand in operands])
    symbol = f"llvm.wasm.{name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, type_, symbol), operands)


def _registers(builder: Any, vector: Any) -> list[Any]:
    """A vector in parts of 128 bits."""
    step = 128 // vector.type.element.width
    return [pick(builder, vector, vector, range(at, at + step)) for at in range(0, vector.type.count, step)]


def _split_words(builder: Any, words: Any) -> list[Any]:
    """The low 32 bits of each word, and the high."""
    halves = builder.bitcast(words, ir.VectorType(_INT, 2 * words.type.count))
    return [pick(builder, halves, halves, range(at, halves.type.count, 2)) for at in range(2)]


def folded(builder: Any, words: Any) -> Any:
    """32 bits for each word, which are 0 only if it is. Twice as many then fit a comparison."""
    return builder.or_(*_split_words(builder, words))


def bit_mask(builder: Any, flags: Any, element: Any) -> Any:
    """A vector of flags as an integer. They come from a comparison of elements of this type."""
    mask, length = ir.IntType(flags.type.count), 128 // element.width
    # The flags mostly say "is not 0", and processors test only for equality.
    unset, result = builder.sext(builder.not_(flags), ir.VectorType(element, mask.width)), mask(0)
    for place, part in enumerate(_registers(builder, unset)):
        bits = _instruction(builder, f"bitmask.v{length}{element}", _INT, part)
        bits = (builder.zext if mask.width > 32 else builder.trunc)(bits, mask)
        result = builder.or_(result, builder.shl(bits, mask(place * length)))
    return builder.not_(result)


def counts(builder: Any, words: Any) -> Any:
    """The number of set bits in each word, in 32 bits."""
    octets = ir.VectorType(ir.IntType(8), 4 * words.type.count)
    count = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(octets, [octets]), f"llvm.ctpop.v{octets.count}i8"
    )
    sums = builder.add(
        *(builder.call(count, [builder.bitcast(half, octets)]) for half in _split_words(builder, words))
    )
    # The product's top byte is the sum of all four.
    ints = ir.VectorType(_INT, words.type.count)
    return builder.lshr(builder.mul(builder.bitcast(sums, ints), ints(0x01010101)), ints(24))


def dot(builder: Any, left: Any, right: Any) -> Any:
    """Four 32-bit integers that add up to the dot product of two vectors of 16-bit ones."""
    pairs = zip(_registers(builder, left), _registers(builder, right), strict=True)
    return reduce(
        builder.add, (_instruction(builder, "dot", ir.VectorType(_INT, 4), *pair) for pair in pairs)
    )


def swap_bytes(builder: Any, value: Any) -> Any:
    """An integer with its bytes in reverse order. Only vectors have an instruction for it."""
    octets, whole = ir.VectorType(ir.IntType(8), 16), ir.VectorType(value.type, 128 // value.type.width)
    vector = builder.bitcast(builder.insert_element(whole(ir.Undefined), value, _INT(0)), octets)
    order = octets([(-1 - place) % (value.type.width // 8) for place in range(16)])
    swapped = _instruction(builder, "swizzle", octets, vector, order)
    return builder.extract_element(builder.bitcast(swapped, whole), _INT(0))


def touch(builder: Any, words: Any) -> None:
    """Read a word for nothing. There is no prefetch, but the waits of such reads overlap."""
    copy = builder.module.declare_intrinsic("llvm.memcpy", [words.type, words.type, _WORD])
    volatile = ir.IntType(1)(1)
    builder.call(copy, [cgutils.alloca_once(builder, _WORD), words, _WORD(8), volatile])

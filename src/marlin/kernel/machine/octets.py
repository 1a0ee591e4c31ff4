"""Memory a byte at a time, and rows of bytes as vectors."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from marlin.kernel.machine.bits import emit_mask, members_type
from marlin.kernel.machine.memory import WORDS_TYPE
from marlin.kernel.machine.primitives import Int, primitive

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def _address(builder: Any, words: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(words, _BYTE.as_pointer()), [index])


def _vector_at(builder: Any, words: Any, length: int) -> Any:
    return builder.bitcast(words, ir.VectorType(_BYTE, length).as_pointer())


@primitive(Int)
def byte_at(builder: Any, words: Any, index: Any) -> Any:
    """One byte, from 0 to 255."""
    return builder.zext(builder.load(_address(builder, words, index)), _WORD)


@primitive(types.none)
def set_byte(builder: Any, words: Any, index: Any, value: Any) -> None:
    """Write what `byte_at` reads."""
    builder.store(builder.trunc(value, _BYTE), _address(builder, words, index))


def constant_bytes(name: str, contents: bytes) -> Callable[[], Any]:
    """A function for kernel code that gives the address of these bytes, which are part of the program."""

    def emit(builder: Any) -> Any:
        table = builder.module.globals.get(name) or cgutils.global_constant(
            builder.module, name, cgutils.make_bytearray(contents)
        )
        table.align, table.unnamed_addr = 64, True
        return builder.bitcast(table, _WORD.as_pointer())

    return primitive(WORDS_TYPE)(emit)


def copier(length: int) -> Callable[[Any, Any], None]:
    """A function for kernel code that copies so many bytes to its first argument from its second."""

    def emit(builder: Any, target: Any, source: Any) -> None:
        contents = builder.load(_vector_at(builder, source, length), align=8)
        builder.store(contents, _vector_at(builder, target, length), align=8)

    return primitive(types.none)(emit)


def common_places(length: int) -> Callable[[Any, Any], Any]:
    """A function for kernel code that iterates over the places where two rows of bytes are both not 0."""

    def emit(builder: Any, *rows: Any) -> Any:
        vectors = [builder.load(_vector_at(builder, row, length), align=8) for row in rows]
        both = builder.and_(*(builder.icmp_unsigned("!=", vector, vector.type(None)) for vector in vectors))
        return cgutils.alloca_once_value(builder, emit_mask(builder, both, _BYTE))

    return primitive(members_type(length))(emit)

"""Memory as the kernel sees it: records that the host lays out with ctypes, and atomic words."""

import ctypes
from functools import cache
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, register_model

from marlin.kernel.machine import wasm
from marlin.kernel.machine.bits import LANES, WIDE, Bits, from_words, high_word, low_word
from marlin.kernel.machine.primitives import Int, kernel, primitive
from marlin.kernel.machine.target import FOR_WASM

Words: TypeAlias = Any
"""In annotations: a pointer to 64-bit integers."""

WORDS_TYPE = types.CPointer(Int)
_WORD = ir.IntType(64)


class _RecordType(types.Type):  # type: ignore[misc]
    def __init__(self, layout: Any) -> None:
        super().__init__(layout.__name__)
        self.layout = layout
        self.fields = dict(layout._fields_)


@cache
def record(layout: type[ctypes.Structure]) -> Any:
    """The Numba type of a pointer to a structure.

    A field is an int64, an array of them, or a pointer to them or to another structure. If the
    structure says ``shared = True``, its integers are read and written atomically.
    """
    return _RecordType(layout)


@register_model(_RecordType)
class _RecordModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, type_: Any) -> None:
        super().__init__(manager, type_, _WORD.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _RecordType

    def generic_resolve(self, type_: Any, name: str) -> Any:
        field = type_.fields[name]
        if field is ctypes.c_int64:
            return Int
        return WORDS_TYPE if field._type_ is ctypes.c_int64 else record(field._type_)


def _address(builder: Any, type_: Any, pointer: Any, name: str) -> Any:
    return builder.gep(pointer, [_WORD(getattr(type_.layout, name).offset // 8)])


@lower_getattr_generic(_RecordType)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, type_: Any, pointer: Any, name: str) -> Any:
    address, field = _address(builder, type_, pointer, name), type_.fields[name]
    if issubclass(field, ctypes.Array):
        return address
    if field is not ctypes.c_int64:
        return builder.load(builder.bitcast(address, _WORD.as_pointer().as_pointer()))
    return builder.load_atomic(address, "monotonic", 8) if type_.layout.shared else builder.load(address)


@lower_setattr_generic(_RecordType)  # type: ignore[untyped-decorator]
def _write_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    address = _address(builder, call.args[0], values[0], name)
    value = context.cast(builder, values[1], call.args[1], Int)
    if call.args[0].layout.shared:
        builder.store_atomic(value, address, "monotonic", 8)
    else:
        builder.store(value, address)


@primitive(WORDS_TYPE)
def per_column(builder: Any) -> Any:
    """Room on the stack for an integer a column. It lasts until the calling function returns."""
    return builder.bitcast(cgutils.alloca_once(builder, ir.ArrayType(_WORD, LANES)), _WORD.as_pointer())


@primitive(WORDS_TYPE)
def advance(builder: Any, words: Any, index: Any) -> Any:
    """The pointer to ``words[index]``."""
    return builder.gep(words, [index])


@primitive(Int)
def load(builder: Any, words: Any, index: Any) -> Any:
    """Read a word that other threads write. It is never torn, nor kept from an earlier read."""
    return builder.load_atomic(builder.gep(words, [index]), "monotonic", 8)


@primitive(types.none)
def store(builder: Any, words: Any, index: Any, value: Any) -> None:
    """Write a word that other threads read, after every write before it."""
    builder.store_atomic(value, builder.gep(words, [index]), "release", 8)


def _update(operation: str) -> Any:
    def emit(builder: Any, words: Any, index: Any, value: Any) -> Any:
        return builder.atomic_rmw(operation, builder.gep(words, [index]), value, "acq_rel")

    return primitive(Int)(emit)


# Each changes `words[index]` in one indivisible step, and returns what it held before.
exchange = _update("xchg")
increase = _update("add")
raise_to = _update("max")
lower_to = _update("min")


@primitive(types.none)
def prefetch(builder: Any, words: Any) -> None:
    """Start bringing this memory into the processor's cache."""
    if FOR_WASM:
        wasm.touch(builder, words)
        return
    flag = ir.IntType(32)
    type_ = ir.FunctionType(ir.VoidType(), [words.type, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, type_, "llvm.prefetch.p0")
    builder.call(function, [words, flag(0), flag(3), flag(1)])  # for reading, into every level, data


@kernel
def bits_at(words: Words, index: int) -> Bits:
    """One of an array of boards, which take two words each, the low one first."""
    cells: Bits = from_words(words[2 * index], words[2 * index + 1])
    return cells


@kernel
def set_bits(words: Words, index: int, cells: Bits) -> None:
    """Write what `bits_at` reads."""
    words[2 * index] = low_word(cells)
    if WIDE:
        words[2 * index + 1] = high_word(cells)

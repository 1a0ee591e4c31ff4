"""Turn an object file into functions that can be called.

LLVM's linker loads it on any platform, but importing llvmlite takes longer than most searches. The
kernel refers to nothing outside itself, so on x86-64 Linux it is mapped into memory directly.
Under Pyodide the code is WebAssembly that is linked already, and loads as a shared library.
"""

import ctypes
import mmap
import struct
import sys
from collections.abc import Callable

from marlin.errors import KernelError

IN_BROWSER = sys.platform == "emscripten"
"""Whether this is Pyodide, which has no compiler and no threads."""

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_X86_64 = 62
_PROGBITS, _SYMTAB, _RELA = 1, 2, 4
_WRITABLE, _ALLOCATED = 1, 2
_RELATIVE_32 = (2, 4)  # R_X86_64_PC32 and R_X86_64_PLT32


class Program:
    """Machine code in memory. It stays there for the life of this object."""

    def __init__(self, code: bytes | str) -> None:
        """From an object file, or the path of a shared library."""
        if isinstance(code, str):
            self._memory, self._address_of = _open_library(code)
            return
        try:
            self._memory, self._address_of = _map_directly(code)
        except (NotImplementedError, OSError):
            self._memory, self._address_of = _link_with_llvm(code)

    def function(self, name: str) -> Callable[[object], int]:
        """An exported routine of one pointer. It runs without the GIL."""
        # Numba's calling convention: where to put the result, where to put an exception, the arguments.
        prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
        native = prototype(self._address_of(f"marlin_{name}"))

        def call(pointer: object, keep_alive: Program = self) -> int:
            words = (ctypes.c_int64 * 2)()
            if native(words, ctypes.addressof(words) + 8, pointer):
                raise KernelError(f"The kernel failed in {name}: {_exception_at(words[1])}")
            return int(words[0])

        return call


def _exception_at(address: int) -> str:
    """The text of an exception that compiled code raised. Numba keeps it as a pickle in the code."""
    import pickle

    start, length = struct.unpack("Pi", ctypes.string_at(address, struct.calcsize("Pi")))
    kind, arguments, _ = pickle.loads(ctypes.string_at(start, length))
    return repr(kind(*arguments or ()))


def _open_library(path: str) -> tuple[object, Callable[[str], int]]:
    library = ctypes.CDLL(path)
    return library, lambda name: ctypes.cast(library[name], ctypes.c_void_p).value or 0


def _link_with_llvm(object_file: bytes) -> tuple[object, Callable[[str], int]]:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    linker.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    linker.finalize_object()
    return linker, linker.get_function_address


def _map_directly(elf: bytes) -> tuple[object, Callable[[str], int]]:
    if sys.platform != "linux" or not elf.startswith(_ELF_64_LITTLE_ENDIAN) or elf[18] != _X86_64:
        raise NotImplementedError("not x86-64 Linux")
    image, symbols = _lay_out(elf)
    memory = mmap.mmap(-1, len(image), flags=mmap.MAP_PRIVATE)
    memory.write(image)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    protection = mmap.PROT_READ | mmap.PROT_EXEC
    if ctypes.CDLL(None).mprotect(ctypes.c_void_p(base), ctypes.c_size_t(len(image)), protection):
        raise OSError("the system refuses executable memory")
    return memory, lambda name: base + symbols[name]


def _lay_out(elf: bytes) -> tuple[bytearray, dict[str, int]]:
    """An ELF file's code and constants as one position-independent image, and its symbols' offsets."""
    (start,), (number,) = struct.unpack_from("<Q", elf, 0x28), struct.unpack_from("<H", elf, 0x3C)
    headers = list(struct.iter_unpack("<4xIQ8xQQIIQ8x", elf[start : start + 64 * number]))
    contents = [elf[offset : offset + size] for _, _, offset, size, *_ in headers]
    image, placed = bytearray(), {}
    for section, (kind, flags, *_, alignment) in enumerate(headers):
        if kind == _PROGBITS and flags & _ALLOCATED and not flags & _WRITABLE:
            image += bytes(-len(image) % max(alignment, 1))
            placed[section] = len(image)
            image += contents[section]

    table = next(section for section, header in enumerate(headers) if header[0] == _SYMTAB)
    names = contents[headers[table][4]]
    offsets, symbols = {}, {}
    for symbol, (name, section, value) in enumerate(struct.iter_unpack("<I2xHQ8x", contents[table])):
        if section in placed:
            offsets[symbol] = symbols[names[name : names.index(0, name)].decode()] = placed[section] + value

    for section, (kind, *_, target, _) in enumerate(headers):
        if kind == _RELA and target in placed:
            for offset, how, symbol, addend in struct.iter_unpack("<QIIq", contents[section]):
                if how not in _RELATIVE_32 or symbol not in offsets:
                    raise NotImplementedError("the code needs a full linker")
                place = placed[target] + offset
                struct.pack_into("<i", image, place, offsets[symbol] + addend - place)
    return image, symbols

"""The compiler process: ``python -m marlin.kernel.machine.compiler`` writes an object file to stdout.

Numba turns the routines into LLVM IR. They are then optimised as one program, which keeps the module's
`EXPORTS`, inlines every helper and leaves no reference to Numba or Python in the code.
"""

import gc
import importlib
import os
import sys
from typing import Any

# The user's settings for Numba must not change the code.
os.environ.update(NUMBA_DISABLE_JIT="0", NUMBA_BOUNDSCHECK="0", NUMBA_DEBUGINFO="0")

import llvmlite.binding as llvm
from numba.core import codegen

from marlin.kernel.machine.memory import record
from marlin.kernel.machine.primitives import ROUTINES, routine
from marlin.kernel.machine.target import BUILD, FOR_WASM
from marlin.kernel.shared.records import ThreadState, layout_digest

_LAYOUT = layout_digest()
_WASM_TRIPLE = "wasm32-unknown-emscripten"
_WASM_FEATURES = "+simd128,+bulk-memory,+sign-ext,+mutable-globals"


@routine(record(ThreadState))
def layout(_: ThreadState) -> int:
    """Every program exports the digest of the records that it was compiled against."""
    return _LAYOUT


def _target_machine() -> Any:
    if FOR_WASM:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        target = llvm.Target.from_triple(_WASM_TRIPLE)
        return target.create_target_machine("mvp", _WASM_FEATURES, opt=3, reloc="pic", codemodel="small")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = BUILD.cpu, ""
    if not cpu:
        cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    if sys.platform == "linux":
        return target.create_target_machine(cpu, features, opt=3, reloc="pic", codemodel="small")
    return target.create_target_machine(cpu, features, opt=3, jit=True)


def _modules() -> list[Any]:
    """An LLVM module for each function. A routine is renamed to the symbol that its callers use."""
    texts: list[str] = []
    # Numba would copy every helper into each caller, optimise it, and make code that nothing here runs.
    codegen.JITCodeLibrary.add_ir_module = lambda _, module: texts.append(str(module))
    codegen.JITCodeLibrary.finalize = codegen.JITCPUCodegen.set_env = lambda *_: None
    for symbol, compile_routine in ROUTINES.items():
        (compiled,) = compile_routine().overloads.values()
        texts[-1] = _named(texts[-1], compiled.fndesc.llvm_func_name, symbol)
    return list(map(llvm.parse_assembly, texts))


def _named(text: str, name: str, symbol: str) -> str:
    """A module's IR with one function renamed to `symbol`, in place of any declaration of that symbol."""
    lines = (
        line for line in text.splitlines() if not (line.startswith("declare") and f'@"{symbol}"(' in line)
    )
    return "\n".join(lines).replace(f'@"{name}"(', f'@"{symbol}"(')


def _linked(modules: list[Any]) -> Any:
    """The modules as one. It goes by halves, as LLVM reads the whole of a module each time it adds to it."""
    if len(modules) == 1:
        return modules[0]
    program = _linked(modules[: len(modules) // 2])
    program.link_in(_linked(modules[len(modules) // 2 :]))
    return program


def _program(exports: list[Any]) -> Any:
    """One LLVM module of every routine, in which only the exported ones are visible."""
    program, visible = _linked(_modules()), {f"marlin_{export.__name__}" for export in exports}
    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration and value.name not in visible:
            value.linkage = "internal"
    return program


def build() -> bytes:
    """The object file of the program that `BUILD` names."""
    machine = _target_machine()
    program = _program([layout, *importlib.import_module(BUILD.program).EXPORTS])
    if FOR_WASM:
        program.triple, program.data_layout = _WASM_TRIPLE, str(machine.target_data)
    for level in (0, 3):  # The first only inlines, so that each routine is optimised whole.
        options = llvm.create_pipeline_tuning_options(speed_level=level)
        options.loop_vectorization = options.slp_vectorization = False
        passes = llvm.create_pass_builder(machine, options)
        passes.getModulePassManager().run(program, passes)
    program.verify()
    return bytes(machine.emit_object(program))


if __name__ == "__main__":
    gc.disable()  # The process is short, and looking for cycles takes a twentieth of it.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not end up in the object file.
    with output:
        output.write(build())

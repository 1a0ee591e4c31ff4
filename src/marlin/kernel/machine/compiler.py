"""The compiler process: ``python -m marlin.kernel.machine.compiler`` writes an object file to stdout.

Numba turns the routines into LLVM IR. They are then optimised as one program, which keeps the module's
`EXPORTS`, inlines every helper and leaves no reference to Numba or Python in the code.
"""

import gc
import importlib
import os
import sys
from typing import Any

# Numba's own optimiser would run once for every helper, to no use.
os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", NUMBA_BOUNDSCHECK="0", NUMBA_DEBUGINFO="0")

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


def _link(exports: list[Any]) -> Any:
    """One LLVM module of every routine, in which only the exported ones are visible."""
    # Numba would make machine code of each helper and load it, though nothing here runs it.
    codegen.JITCodeLibrary._finalize_specific = codegen.JITCPUCodegen.set_env = lambda *_: None
    program = llvm.parse_assembly("")
    for symbol, compile_routine in ROUTINES.items():
        (compiled,) = compile_routine().overloads.values()
        module = llvm.parse_assembly(compiled.library.get_llvm_str())
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration:
                value.linkage = "internal"
        body = module.get_function(compiled.fndesc.llvm_func_name)
        body.linkage = "external"
        program.triple, program.data_layout = module.triple, module.data_layout
        program.link_in(llvm.parse_assembly(_named(str(module), body.name, symbol)))
    visible = {f"marlin_{export.__name__}" for export in exports}
    for function in program.functions:
        if not function.is_declaration and function.name not in visible:
            function.linkage = "internal"
    return program


def _named(text: str, name: str, symbol: str) -> str:
    """A module's IR with one function renamed to `symbol`, in place of any declaration of that symbol."""
    lines = (line for line in text.splitlines() if not (line.startswith("declare") and f"@{symbol}(" in line))
    return "\n".join(lines).replace(f"@{name}(", f"@{symbol}(")


def build() -> bytes:
    """The object file of the program that `BUILD` names."""
    machine = _target_machine()
    program = _link([layout, *importlib.import_module(BUILD.program).EXPORTS])
    if FOR_WASM:
        program.triple, program.data_layout = _WASM_TRIPLE, str(machine.target_data)
    options = llvm.create_pipeline_tuning_options(speed_level=3)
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

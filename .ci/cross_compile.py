"""The kernel's compiler, run natively to make 64-bit Arm code. Under qemu it takes over ten times as long.

`emulate` starts this in place of ``python -m marlin.kernel.machine.compiler``.
"""

import os
import sys

sys.path[:0] = [
    folder
    for folder in os.environ["ARM_PYTHONPATH"].split(os.pathsep)
    if not folder.startswith(os.environ["ARM_ROOT"])
]

from marlin.kernel.machine import compiler  # noqa: E402

TRIPLE = "aarch64-unknown-linux-gnu"
llvm, link = compiler.llvm, compiler._program
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
machine = llvm.Target.from_triple(TRIPLE).create_target_machine(
    compiler.BUILD.cpu or os.environ["ARM_CPU"], opt=3, reloc="pic", codemodel="small"
)


def link_for_arm(exports):
    program = link(exports)
    program.triple, program.data_layout = TRIPLE, str(machine.target_data)
    return program


compiler._program, compiler._target_machine = link_for_arm, lambda: machine
sys.stdout.buffer.write(compiler.build())

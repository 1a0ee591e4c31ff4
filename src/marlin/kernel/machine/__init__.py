"""The compiler plumbing: bitboard types, primitives, the build, and the machine-code cache.

`bits`, `numbers`, `memory`, `primitives`, `target` and `compiler` run only in the process that compiles.
`cache` and `loader` run in the user's process and import neither Numba nor NumPy.
"""

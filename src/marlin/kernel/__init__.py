"""The compiled search, and the only package that uses Numba or llvmlite.

`engine`, `storage`, `watch`, `weights` and `records` are plain Python and run in the user's
process. The other modules are the kernel's source: only the compiler process imports them.
"""

"""Turning the kernel's Python into machine code. Nothing outside this folder imports numba or llvmlite."""

from .entry import Entry, entry
from .parts import by_number, compiled, inlined, shared
from .tables import NO_HANDLE, FunctionTable

__all__ = ["NO_HANDLE", "Entry", "FunctionTable", "by_number", "compiled", "entry", "inlined", "shared"]

"""Marking functions as parts of compiled code. Called from Python, a part stays plain Python.

Numba's own decorators optimise a function, with all that it calls, and turn it into machine code, and
do so again for every caller above it. The kernel is many small functions, and that took a minute. Here
a part is only translated; it is optimised once, within each entry (see `cache.py`) that uses it.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.core import codegen, compiler, registry
from numba.extending import lower_builtin, type_callable

from .pipeline import PartCompiler, typing_context

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Lets compiled code call `function`."""
    return _part(function, inline=False)


def inlined(function: Function) -> Function:
    """As `compiled`, for a function on the hot path that should never cost a call."""
    return _part(function, inline=True)


def primitive(function: Callable[..., Any], typer: Callable[..., Any], *takes: Any) -> Callable[..., Any]:
    """Decorates the LLVM code generator that stands in for `function` in compiled code.

    `typer` maps the arguments' types to the result's, or to None where the generator does not apply.
    """
    type_callable(function)(lambda _context: typer)
    return cast(Callable[..., Any], lower_builtin(function, *(takes or [types.VarArg(types.Any)])))


def _part(function: Function, inline: bool) -> Function:
    @functools.cache
    def translated(takes: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        # Kernel code allocates nothing, so it needs no reference counts, and it never divides by zero.
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
        typing, target = typing_context(), registry.cpu_target.target_context
        library = _Unfinished(target.codegen(), function.__qualname__)
        return compiler.compile_extra(typing, target, function, takes, None, flags, {}, library, PartCompiler)

    @functools.wraps(function)
    def typer(*takes: Any) -> Any:
        return translated(tuple(map(types.unliteral, takes))).signature

    @primitive(function, typer)
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = translated(signature.args)
        context.add_linking_libs([part.library, *part.library.needs])
        return context.call_internal(builder, part.fndesc, signature, args)

    return function


class _Unfinished(codegen.JITCodeLibrary):
    """One function's LLVM code, unoptimised, with a list of the libraries that it needs."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    @property
    def needs(self) -> list[Any]:
        return list(dict.fromkeys(self._linking_libraries))

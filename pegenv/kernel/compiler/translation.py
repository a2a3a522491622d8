"""Translating parts to LLVM code.

Numba's own decorators optimise a function, with all that it calls, and turn it into machine code, and do so
again for every caller above it. The kernel is many small functions, and that takes minutes. Here a part is
only translated, by the passes that it needs. It is optimised once, within each entry that uses it.
"""

import copy
import functools
import hashlib
from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

import numba
from llvmlite import binding
from numba import types
from numba.core import cgutils, codegen, compiler, ir, registry, targetconfig
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.extending import as_numba_type, lower_builtin, type_callable

from .lowering import PartLowering, call_unchecked
from .parts import PARTS, SHARED, TABLE_CALLS


def generates(function: Callable[..., Any], typer: Callable[..., Any], *takes: Any) -> Callable[..., Any]:
    """Decorates the LLVM code generator that stands in for `function` in compiled code.

    `typer` maps the arguments' types to the result's, or to None where the generator does not apply.
    """
    type_callable(function)(lambda _context: typer)
    return cast(Callable[..., Any], lower_builtin(function, *(takes or [types.VarArg(types.Any)])))


def declare_parts(link: Callable[..., str]) -> None:
    """Tells numba of every part that has been marked so far. `link` gives a shared one's symbol."""
    for function, inline in list(PARTS.items()):
        _declare(function, inline)
    for function in list(SHARED):
        _declare_shared(function, link)
    for call, example in list(TABLE_CALLS.items()):
        _declare_table_call(call, example)


@functools.cache
def _declare_table_call(function: Callable[..., Any], example: Callable[[], tuple[Any, ...]]) -> None:
    @generates(function, lambda handle, arguments: types.none(types.int64, numba.typeof(example())))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = context.call_conv.get_function_type(types.none, signature.args[1:])
        callee = builder.inttoptr(args[0], kind.as_pointer())
        _call_apart(context, builder, callee, types.none(signature.args[1]), args[1])
        return context.get_dummy_value()


@functools.cache
def _declare_shared(function: Callable[..., Any], link: Callable[..., str]) -> None:
    gives = as_numba_type(function.__annotations__["return"])

    @generates(function, functools.wraps(function)(lambda *takes: gives(*map(types.unliteral, takes))))
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        takes = types.Tuple(signature.args)
        kind = context.call_conv.get_function_type(gives, [takes])
        callee = cgutils.get_or_insert_function(builder.module, kind, link(function, takes))
        return _call_apart(context, builder, callee, gives(takes), context.make_tuple(builder, takes, args))


def _call_apart(context: Any, builder: Any, callee: Any, signature: Any, arguments: Any) -> Any:
    """Calls machine code that was made on its own."""
    convention, gives = context.call_conv, signature.return_type
    status, result = convention.call_function(builder, callee, gives, signature.args, [arguments])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    context.active_code_library.raises = True
    return result


@functools.cache
def _declare(function: Callable[..., Any], inline: bool) -> None:
    @functools.wraps(function)
    def typer(*takes: Any) -> Any:
        return _translated(function, inline, tuple(map(types.unliteral, takes))).signature

    @generates(function, typer)
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = _translated(function, inline, signature.args)
        context.add_linking_libs(libraries := [part.library, *part.library.needs])
        if context.enable_boundscheck or any(getattr(each, "raises", False) for each in libraries):
            return context.call_internal(builder, part.fndesc, signature, args)
        return call_unchecked(context, builder, part.fndesc, signature, args)


@functools.cache
def _translated(function: Callable[..., Any], inline: bool, takes: tuple[Any, ...]) -> Any:
    # Numba names machine code by numbers that it hands out in each process, so that the cached code of two
    # processes could hold different functions of one name, and the first to be loaded would serve for both.
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__qualname__ += "_" + hashlib.sha256(str([each.name for each in takes]).encode()).hexdigest()[:8]
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # Kernel code allocates nothing, so it needs no reference counts, and it never divides by zero.
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    typing, target = _typing_context(), registry.cpu_target.target_context
    library = _PartLibrary(target.codegen(), function.__qualname__)
    return compiler.compile_extra(typing, target, named, takes, None, flags, {}, library, _PartCompiler)


class _PartLibrary(codegen.JITCodeLibrary):
    """One function's LLVM code, only tidied, with a list of the libraries that it needs."""

    raises = False  # Whether it has a `raise`, or calls code that was made apart.

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout
        tidying = binding.create_new_module_pass_manager()
        # Numba keeps every value in memory. That is undone once here, and not in each inlined copy.
        tidying.add_sroa_pass()
        tidying.add_simplify_cfg_pass()
        options = binding.PipelineTuningOptions()
        tidying.run(ll_module, binding.create_pass_builder(self._codegen._tm, options))

    def finalize(self) -> None:
        self._finalized = True

    @property
    def needs(self) -> list[Any]:
        return list(dict.fromkeys(self._linking_libraries))


class _PartCompiler(compiler.CompilerBase):
    """Parts define no inner functions, and have no `with` blocks, array expressions or branches on types."""

    def _compile_core(self) -> Any:
        with targetconfig.ConfigStack().enter(self.state.flags):
            return self._run_passes()

    def _run_passes(self) -> Any:
        state, target = self.state, self.state.targetctx
        _run(state, untyped.TranslateByteCode, untyped.FixupArgs)
        _run(state, untyped.GenericRewrites, untyped.ReconstructSSA)
        # Without reference counts numba lets no function return a view. A part's are of its caller's memory.
        state.targetctx = target.subtarget(enable_nrt=True)
        _run(state, typed.NopythonTypeInference)
        state.targetctx = target
        _make_indices_unsigned(state)
        state.library.raises = any(map(_ends_in_raise, state.func_ir.blocks.values()))
        _run(state, typed.PreLowerStripPhis, PartLowering, typed.NoPythonBackend)
        return state.cr


def _run(state: Any, *passes: Any) -> None:
    for kind in passes:
        kind().run_pass(state)


def _ends_in_raise(block: Any) -> bool:
    return bool(block.terminator.is_exit) and not isinstance(block.terminator, ir.Return)


def _make_indices_unsigned(state: Any) -> None:
    """No part indexes from the end. Unsigned, a lone index loses the instructions that allow for it."""
    for block in state.func_ir.blocks.values():
        for access in (*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)):
            array, index, *value = (signature := state.calltypes[access]).args
            if isinstance(array, types.Array) and isinstance(index, types.Integer):
                del state.calltypes[access]
                state.calltypes[access] = signature.replace(args=(array, types.uintp, *value))


@functools.cache
def _typing_context() -> Any:
    """Numba's, with a memory. It would try every meaning of `+` again for each sum."""
    usual = registry.cpu_target.typing_context
    context, answers = copy.copy(usual), {}

    def resolve(function: Any, takes: Any, keywords: Any) -> Any:
        hashable = tuple(repr(each) if isinstance(each, slice) else each for each in takes)
        key = function, hashable, tuple(dict(keywords).items())
        if key not in answers:
            answers[key] = usual.resolve_function_type(function, takes, keywords)
        return answers[key]

    def resolve_field(owner: Any, name: str) -> Any:
        """As `records.py` has it."""
        if not isinstance(owner, types.Record):
            return usual.resolve_getattr(owner, name)
        if name not in owner.fields:
            return owner.typeof(f"{name}_span").typeof("none").copy()
        return types.int64 if owner.typeof(name) in types.signed_domain else owner.typeof(name)

    context.resolve_function_type, context.resolve_getattr = resolve, resolve_field
    context.refresh = usual.refresh
    return context

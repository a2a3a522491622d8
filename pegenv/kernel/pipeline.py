"""Numba's compiler, cut down to what the kernel's parts need. Most of a compilation is spent here."""

import copy
import functools
from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, ir, registry, typed_passes

# Parts have no closures, `with` blocks, array expressions or branches on types.
_NEEDLESS = {
    "with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "dead_branch_prune",
    "make_function_op_code_to_jit_function", "inline_inlinables", "find_literally", "literal_unroll",
    "LiteralPropagation", "nopython_rewrites",
}  # fmt: skip


class PartCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [each for each in pipeline.passes if each[0].name() not in _NEEDLESS]
        pipeline.add_pass_after(_IndexFromTheStart, typed_passes.InlineOverloads)
        pipeline.finalize()
        return [pipeline]


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _IndexFromTheStart(compiler_machinery.FunctionPass):
    """No part indexes from the end. Unsigned, a lone index loses the instructions that allow for it."""

    _name = "pegenv_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for access in (*block.find_exprs("getitem"), *block.find_insts(ir.SetItem)):
                array, index, *value = (signature := state.calltypes[access]).args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[access]
                    state.calltypes[access] = signature.replace(args=(array, types.uintp, *value))
        return False


@functools.cache
def typing_context() -> Any:
    """Numba's, with a memory. It would try every meaning of `+` again for each sum."""
    usual = registry.cpu_target.typing_context
    context, answers = copy.copy(usual), {}

    def resolve(function: Any, takes: Any, keywords: Any) -> Any:
        key = function, tuple(takes), tuple(dict(keywords).items())
        if key not in answers:
            answers[key] = usual.resolve_function_type(function, takes, keywords)
        return answers[key]

    context.resolve_function_type, context.refresh = resolve, usual.refresh
    return context

"""Short cuts in numba's lowering, for what parts do thousands of times. They only save compile time."""

import functools
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, lowering, registry, typed_passes


class _PartLower(lowering.Lower):
    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        return self._apply(op, self.fndesc.calltypes[expr], (expr.lhs, expr.rhs), resty)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        array, number = signature.args
        is_flat = isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"
        if not is_flat or number != types.uintp or self.context.enable_boundscheck:
            return self._apply(operator.getitem, signature, (value, index), resty)
        place = self.context.data_model_manager[array].get_field_position("data")
        first = self.builder.extract_value(self.loadvar(value.name), place)
        element = self.builder.gep(first, [self._cast_var(index, number)])
        found = self.context.unpack_value(self.builder, array.dtype, element, None if array.aligned else 1)
        return self.context.cast(self.builder, found, array.dtype, resty)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(resty, types.NestedArray):
            owner = self.typeof(expr.value.name)
            if isinstance(owner, types.Record):
                return self._nested_array(resty, self.loadvar(expr.value.name), owner.offset(expr.attr))
        return super().lower_expr(resty, expr)

    def _apply(self, op: Any, signature: Any, variables: tuple[Any, ...], wanted: Any) -> Any:
        args = [self._cast_var(*each) for each in zip(variables, signature.args, strict=True)]
        result = self.context.get_function(*_resolved(op, signature.args))(self.builder, args)
        return self.context.cast(self.builder, result, signature.return_type, wanted)

    def _nested_array(self, kind: Any, record: Any, offset: int) -> Any:
        """A constant but for its address. Numba would fill it in field by field, through memory."""
        model, element = self.context.data_model_manager[kind], self.context.get_data_type(kind.dtype)
        known = {
            "nitems": kind.nitems,
            "itemsize": kind.size,
            "shape": kind.shape,
            "strides": kind.strides,
        }
        fields: list[Any] = [None] * model.field_count
        for name, value in known.items():
            fields[model.get_field_position(name)] = value
        data = cgutils.get_record_member(self.builder, record, offset, element)
        return self.builder.insert_value(
            ir.Constant(model.get_value_type(), fields), data, model.get_field_position("data")
        )


@functools.cache
def _resolved(op: Any, takes: tuple[Any, ...]) -> tuple[Any, Any]:
    """An operator and its signature. Numba would look for the signature again at each use."""
    typing = registry.cpu_target.typing_context
    function = typing.resolve_value_type(op)
    return function, function.get_call_type(typing, takes, {})


class PartLowering(typed_passes.NativeLowering):
    lowering_class = _PartLower


def call_unchecked(context: Any, builder: Any, description: Any, signature: Any, args: Any) -> Any:
    """Calls a part that cannot raise. A look at its status would be most of the call's code."""
    callee = context.declare_function(builder.module, description)
    result, error = (cgutils.alloca_once(builder, kind.pointee) for kind in callee.function_type.args[:2])
    builder.call(callee, [result, error, *context.get_arg_packer(signature.args).as_arguments(builder, args)])
    return context.get_returned_value(builder, signature.return_type, builder.load(result))

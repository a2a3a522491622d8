"""Lowering a record's spans, and short cuts that save compile time in what parts do thousands of times."""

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
        if expr.op == "getattr" and isinstance(resty, types.Array):
            owner = self.typeof(expr.value.name)
            if isinstance(owner, types.Record):
                return self._array_field(resty, self.loadvar(expr.value.name), owner, expr.attr)
        return super().lower_expr(resty, expr)

    def _apply(self, op: Any, signature: Any, variables: tuple[Any, ...], wanted: Any) -> Any:
        args = [self._cast_var(*each) for each in zip(variables, signature.args, strict=True)]
        result = self.context.get_function(*_resolved(op, signature.args))(self.builder, args)
        return self.context.cast(self.builder, result, signature.return_type, wanted)

    def _array_field(self, kind: Any, record: Any, owner: Any, name: str) -> Any:
        """A nested array or a span. Numba would fill in the first field by field, through memory."""
        builder, element = self.builder, self.context.get_data_type(kind.dtype)
        size, known = self.context.get_abi_sizeof(element), {}
        if name in owner.fields:
            known = {"nitems": kind.nitems, "shape": kind.shape}
            found = {"data": cgutils.get_record_member(builder, record, owner.offset(name), element)}
        else:
            at = owner.offset(f"{name}_span")
            data, count = (
                builder.load(cgutils.get_record_member(builder, record, at + offset, field))
                for offset, field in ((0, element.as_pointer()), (8, cgutils.intp_t))
            )
            found = {"data": data, "nitems": count, "shape": cgutils.pack_array(builder, [count])}
        model = self.context.data_model_manager[kind]
        fields: list[Any] = [None] * model.field_count
        for field, value in (known | {"itemsize": size, "strides": (size,)}).items():
            fields[model.get_field_position(field)] = value
        array = ir.Constant(model.get_value_type(), fields)
        for field, value in found.items():
            array = builder.insert_value(array, value, model.get_field_position(field))
        return array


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

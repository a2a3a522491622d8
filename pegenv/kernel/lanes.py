"""A few numbers worked on at once by vector instructions.

In Python, lanes are a small numpy array. In compiled code they are an LLVM vector, which becomes
whatever instructions the CPU has. Either way they support `+ - * /`, comparisons, `& |` and `abs`,
with each other and with scalars.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from .jit import primitive

Lanes: TypeAlias = Any


def load(array: np.ndarray, start: int, width: int) -> Lanes:
    """`width` is a constant."""
    return array[start : start + width].copy()


def store(array: np.ndarray, start: int, values: Lanes) -> None:
    array[start : start + len(values)] = values


def where(mask: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(mask, chosen, otherwise).astype(np.float32)


def least(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


def most(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def truncated(values: Lanes) -> Lanes:
    return np.trunc(values)


def bits(mask: Lanes) -> int:
    """Lane i of a comparison, as bit i."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


class _LanesType(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(
            manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width)
        )


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _mask_for(a: Any, b: Any) -> Any:
    return (kind := _lanes_among(a, b)) and _LanesType(types.boolean, kind.width)


def _spread(context: Any, builder: Any, value: Any, given: Any, wanted: _LanesType) -> Any:
    """`value` as lanes: a scalar goes into every one."""
    if isinstance(given, _LanesType):
        return value
    vector, index = context.get_value_type(wanted), ir.IntType(32)
    first = builder.insert_element(vector(None), context.cast(builder, value, given, wanted.dtype), index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, wanted.width)(None))


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: _LanesType) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for end in (start, builder.add(start, start.type(kind.width - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.bitcast(builder.gep(array.data, [start]), context.get_value_type(kind).as_pointer())


def _binary(function: Any, typer: Callable[..., Any], build: Callable[[Any, Any, Any], Any]) -> None:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = _lanes_among(*signature.args)
        a, b = (_spread(context, builder, *each, kind) for each in zip(args, signature.args, strict=True))
        return build(builder, a, b)

    for takes in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        primitive(function, typer, *takes)(generate)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    def build(builder: Any, a: Any, b: Any) -> Any:
        is_float = isinstance(a.type.element, ir.FloatType)
        return (builder.fcmp_ordered if is_float else builder.icmp_unsigned)(symbol, a, b)

    return build


def _unary(function: Any, intrinsic: str) -> None:
    @primitive(function, lambda values: _lanes_among(values), _LanesType)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0].type
        name = f"llvm.{intrinsic}.v{vector.count}f32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, [vector]), name), args
        )


for _function, _build in {
    operator.add: ir.IRBuilder.fadd,
    operator.sub: ir.IRBuilder.fsub,
    operator.mul: ir.IRBuilder.fmul,
    operator.truediv: ir.IRBuilder.fdiv,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    least: lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
    most: lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
}.items():
    _binary(_function, lambda a, b: _lanes_among(a, b), _build)
for _function, _symbol in {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">="}.items():
    _binary(_function, _mask_for, _comparison(_symbol))
_unary(abs, "fabs")
_unary(truncated, "trunc")


def _loaded(array: Any, start: Any, width: Any) -> Any:
    return _LanesType(array.dtype, width.literal_value) if isinstance(width, types.IntegerLiteral) else None


@primitive(load, _loaded)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args, signature.return_type), align=1)


@primitive(store, lambda array, start, values: types.none)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _address(context, builder, signature, args, signature.args[2]), align=1)
    return context.get_dummy_value()


@primitive(where, lambda mask, chosen, otherwise: _LanesType(types.float32, mask.width))
def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    options = zip(args[1:], signature.args[1:], strict=True)
    return builder.select(
        args[0], *(_spread(context, builder, *each, signature.return_type) for each in options)
    )


@primitive(bits, lambda mask: types.int64)
def _bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.zext(builder.bitcast(args[0], ir.IntType(args[0].type.count)), ir.IntType(64))

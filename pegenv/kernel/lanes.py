"""A few numbers worked on at once by vector instructions.

In Python, lanes are a small numpy array. In compiled code they are an LLVM vector, which becomes
whatever instructions the CPU has. Either way they support `+ - * /`, comparisons, `& |` and `abs`,
with each other and with scalars. A product and a sum may be fused, which rounds differently: where
the last bit matters, keep to whole numbers or call `fused`.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from .jit import primitive

Lanes: TypeAlias = Any
_VECTOR_BITS = 512


def load(array: np.ndarray, start: int, width: int) -> Lanes:
    """`width` is a constant, and so many elements fill whole vectors."""
    return array[start : start + width].copy()


def store(array: np.ndarray, start: int, values: Lanes) -> None:
    array[start : start + len(values)] = values


def where(mask: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return np.asarray(np.where(mask, chosen, otherwise), np.float32)


def least(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


def most(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def truncated(values: Lanes) -> Lanes:
    return np.trunc(values)


def fused(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """`a * b + c`, rounded once on every CPU."""
    return (a.astype(np.float64) * b + c).astype(np.float32)


def bits(mask: Lanes) -> int:
    """Lane i of a comparison, as bit i."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


class _LanesType(types.Type):
    """`count` vectors of `width` lanes. LLVM handles one vector of an odd length badly."""

    def __init__(self, dtype: Any, width: int, count: int) -> None:
        self.dtype, self.width, self.count = dtype, width, count
        super().__init__(f"Lanes({dtype}, {width}, {count})")

    def of(self, dtype: Any) -> "_LanesType":
        return _LanesType(dtype, self.width, self.count)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        vector = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width)
        super().__init__(manager, kind, ir.ArrayType(vector, kind.count))


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _vectors(context: Any, builder: Any, value: Any, given: Any, wanted: _LanesType) -> list[Any]:
    """The vectors of some lanes. A scalar goes into every lane."""
    if isinstance(given, _LanesType):
        return cgutils.unpack_tuple(builder, value, given.count)
    vector, index = context.get_value_type(wanted).element, ir.IntType(32)
    scalar = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(vector(None), scalar, index(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(index, wanted.width)(None))] * wanted.count


def _lanewise(build: Callable[..., Any]) -> Callable[..., Any]:
    """The code generator that applies `build` to each vector of its operands."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = _lanes_among(*signature.args)
        numbers = kind.of(types.float32) if kind.dtype == types.boolean else kind
        operands = [
            _vectors(context, builder, *each, numbers) for each in zip(args, signature.args, strict=True)
        ]
        return cgutils.pack_array(
            builder, [build(builder, *vectors) for vectors in zip(*operands, strict=True)]
        )

    return generate


def _binary(function: Any, typer: Callable[..., Any], build: Callable[..., Any]) -> None:
    for takes in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        primitive(function, typer, *takes)(_lanewise(build))


def _compare(symbol: str, builder: Any, a: Any, b: Any) -> Any:
    is_float = isinstance(a.type.element, ir.FloatType)
    return (builder.fcmp_ordered if is_float else builder.icmp_unsigned)(symbol, a, b)


def _call_llvm(name: str, builder: Any, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature, name = ir.FunctionType(kind, [kind] * len(vectors)), f"llvm.{name}.v{kind.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _mask_for(a: Any, b: Any) -> Any:
    kind = _lanes_among(a, b)
    return None if kind is None else kind.of(types.boolean)


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    operator.add: partial(ir.IRBuilder.fadd, flags=["contract"]),
    operator.sub: partial(ir.IRBuilder.fsub, flags=["contract"]),
    operator.mul: partial(ir.IRBuilder.fmul, flags=["contract"]),
    operator.truediv: ir.IRBuilder.fdiv,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    least: lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
    most: lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
}
for _function, _build in _OPERATIONS.items():
    _binary(_function, lambda a, b: _lanes_among(a, b), _build)
for _function, _symbol in ((operator.lt, "<"), (operator.le, "<="), (operator.gt, ">"), (operator.ge, ">=")):
    _binary(_function, _mask_for, partial(_compare, _symbol))
for _function, _name in ((abs, "fabs"), (truncated, "trunc")):
    primitive(_function, lambda values: _lanes_among(values), _LanesType)(
        _lanewise(partial(_call_llvm, _name))
    )
primitive(fused, lambda a, b, c: a)(_lanewise(partial(_call_llvm, "fma")))
primitive(where, lambda mask, chosen, otherwise: mask.of(types.float32))(_lanewise(ir.IRBuilder.select))


def _addresses(context: Any, builder: Any, signature: Any, args: Any, kind: _LanesType) -> list[Any]:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for end in (start, builder.add(start, start.type(kind.width * kind.count - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    first = builder.bitcast(
        builder.gep(array.data, [start]), context.get_value_type(kind).element.as_pointer()
    )
    return [builder.gep(first, [start.type(index)]) for index in range(kind.count)]


def _loaded(array: Any, start: Any, width: Any) -> Any:
    if not isinstance(width, types.IntegerLiteral):
        return None
    lanes = _VECTOR_BITS // array.dtype.bitwidth
    return _LanesType(array.dtype, lanes, width.literal_value // lanes)


@primitive(load, _loaded)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    addresses = _addresses(context, builder, signature, args, signature.return_type)
    return cgutils.pack_array(builder, [builder.load(address, align=1) for address in addresses])


@primitive(store, lambda array, start, values: types.none)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for index, address in enumerate(_addresses(context, builder, signature, args, signature.args[2])):
        builder.store(builder.extract_value(args[2], index), address, align=1)
    return context.get_dummy_value()


@primitive(bits, lambda mask: types.int64)
def _bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind, word = signature.args[0], ir.IntType(64)
    total = word(0)
    for index in range(kind.count):
        part = builder.zext(
            builder.bitcast(builder.extract_value(args[0], index), ir.IntType(kind.width)), word
        )
        total = builder.or_(total, builder.shl(part, word(index * kind.width)))
    return total

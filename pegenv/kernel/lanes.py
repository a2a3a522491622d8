"""A few numbers worked on at once by vector instructions.

In Python, lanes are a small numpy array. In compiled code they are an LLVM vector, which becomes
whatever instructions the CPU has. Either way floats have `+ - * /` and `abs`, integers and masks have `& |`,
and all have `< <= == >= >` (integers as unsigned), with each other and with scalars. A product and a sum
may be fused, which rounds differently: where the last bit matters, keep to whole numbers or call `fused`.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, registry
from numba.extending import models, register_model

from .jit import inlined, primitive

Lanes: TypeAlias = Any
EXACT = 2**24  # Whole numbers up to this are exact in float32.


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


def pick(values: Lanes, indices: Lanes) -> Lanes:
    """Lanes of float32, rearranged by lanes of int32."""
    return values[indices]


def root(values: Lanes) -> Lanes:
    return np.sqrt(values)


def converted(values: Lanes, dtype: type) -> Lanes:
    """From int32 or a float to another float, or from a float to a byte."""
    return values.astype(dtype)


@inlined
def single(values: Lanes) -> Lanes:
    return converted(values, np.float32)


@inlined
def double(values: Lanes) -> Lanes:
    return converted(values, np.float64)


def fused(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """`a * b + c`, rounded once on every CPU."""
    return (a.astype(np.float64) * b + c).astype(np.float32)


def bits(mask: Lanes) -> int:
    """Lane i of a comparison, as bit i."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


class _LanesType(types.Type):
    """`count` vectors of `width` lanes. LLVM handles other sizes than the CPU's own badly."""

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


def _cpu_has(feature: str) -> bool:
    return f"+{feature}" in registry.cpu_target.target_context.codegen().magic_tuple()[2].split(",")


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
    is_float = not isinstance(a.type.element, ir.IntType)
    return (builder.fcmp_ordered if is_float else builder.icmp_unsigned)(symbol, a, b)


def _call(name: str, builder: Any, *vectors: Any) -> Any:
    signature = ir.FunctionType(vectors[0].type, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), vectors)


def _call_llvm(name: str, builder: Any, *vectors: Any) -> Any:
    kind = vectors[0].type
    return _call(f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}", builder, *vectors)


def _mask_for(a: Any, b: Any) -> Any:
    kind = _lanes_among(a, b)
    return None if kind is None else kind.of(types.boolean)


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    operator.add: partial(ir.IRBuilder.fadd, flags=["contract"]),
    operator.sub: partial(ir.IRBuilder.fsub, flags=["contract"]),
    operator.mul: partial(ir.IRBuilder.fmul, flags=["contract"]),
    operator.truediv: ir.IRBuilder.fdiv,
    operator.and_: ir.IRBuilder.and_,
    operator.iand: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    least: lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b),
    most: lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
}
for _function, _build in _OPERATIONS.items():
    _binary(_function, lambda a, b: _lanes_among(a, b), _build)
_COMPARISONS = {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=", operator.eq: "=="}
for _function, _symbol in _COMPARISONS.items():
    _binary(_function, _mask_for, partial(_compare, _symbol))
for _function, _name in ((abs, "fabs"), (truncated, "trunc"), (root, "sqrt")):
    primitive(_function, lambda values: _lanes_among(values), _LanesType)(
        _lanewise(partial(_call_llvm, _name))
    )
primitive(fused, lambda a, b, c: a)(_lanewise(partial(_call_llvm, "fma")))
primitive(where, lambda mask, chosen, otherwise: mask.of(types.float32))(_lanewise(ir.IRBuilder.select))


@primitive(converted, lambda values, dtype: values.of(dtype.instance_type))
def _converted(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    given, wanted = signature.args[0], signature.return_type
    between_floats = builder.fpext if wanted.dtype == types.float64 else builder.fptrunc
    convert = builder.fptoui if wanted.dtype == types.uint8 else between_floats
    convert = builder.sitofp if given.dtype == types.int32 else convert
    vector = context.get_value_type(wanted).element
    return cgutils.pack_array(
        builder, [convert(each, vector) for each in cgutils.unpack_tuple(builder, args[0], given.count)]
    )


@primitive(pick, lambda values, indices: values)
def _pick(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vectors, picked = cgutils.unpack_tuple(builder, args[0]), []
    for indices in cgutils.unpack_tuple(builder, args[1]):
        width = indices.type.count
        chosen = _permuted(builder, vectors[0], indices)
        for number, vector in enumerate(vectors[1:], start=1):
            from_here = builder.icmp_signed(">=", indices, indices.type([number * width] * width))
            chosen = builder.select(from_here, _permuted(builder, vector, indices), chosen)
        picked.append(chosen)
    return cgutils.pack_array(builder, picked)


def _permuted(builder: Any, vector: Any, indices: Any) -> Any:
    """By each index's low bits. LLVM does not find x86's instructions for this by itself."""
    if _cpu_has("avx512f"):
        return _call("llvm.x86.avx512.permvar.sf.512", builder, vector, indices)
    if _cpu_has("avx2"):
        return _call("llvm.x86.avx2.permps", builder, vector, indices)
    permuted, width = vector, vector.type.count
    for lane in map(ir.IntType(32), range(width)):
        index = builder.and_(builder.extract_element(indices, lane), lane.type(width - 1))
        permuted = builder.insert_element(permuted, builder.extract_element(vector, index), lane)
    return permuted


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
    lanes = (512 if _cpu_has("avx512f") else 256) // array.dtype.bitwidth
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
    # An empty instruction. Without it LLVM turns work on these bits back into lanes, a byte at a time.
    return builder.asm(ir.FunctionType(word, [word]), "", "=r,0", [total], side_effect=False)

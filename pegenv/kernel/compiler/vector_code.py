"""The LLVM code for the operations in `vectors.py`."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, registry
from numba.extending import models, register_model

from .scalar_code import address_of
from .translation import generates
from .vectors import (
    best_width,
    bits,
    converted,
    fused,
    least,
    load,
    most,
    pick,
    root,
    store,
    truncated,
    where,
)


class _VectorType(types.Type):
    """`count` registers of `width` lanes. LLVM handles other sizes than the CPU's own badly."""

    def __init__(self, dtype: Any, width: int, count: int) -> None:
        self.dtype, self.width, self.count = dtype, width, count
        super().__init__(f"Vector({dtype}, {width}, {count})")

    def of(self, dtype: Any) -> "_VectorType":
        return _VectorType(dtype, self.width, self.count)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        vector = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width)
        super().__init__(manager, kind, ir.ArrayType(vector, kind.count))


def _cpu_has(feature: str) -> bool:
    return f"+{feature}" in registry.cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _VectorType)), None)


def _registers(context: Any, builder: Any, value: Any, given: Any, wanted: _VectorType) -> list[Any]:
    """The registers of a vector. A scalar goes into every lane."""
    if isinstance(given, _VectorType):
        return cgutils.unpack_tuple(builder, value, given.count)
    vector, index = context.get_value_type(wanted).element, ir.IntType(32)
    scalar = context.cast(builder, value, given, wanted.dtype)
    first = builder.insert_element(vector(None), scalar, index(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(index, wanted.width)(None))] * wanted.count


def _lanewise(build: Callable[..., Any]) -> Callable[..., Any]:
    """The code generator that applies `build` to each register of its operands."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = _vector_among(*signature.args)
        numbers = kind.of(types.float32) if kind.dtype == types.boolean else kind
        operands = [
            _registers(context, builder, *each, numbers) for each in zip(args, signature.args, strict=True)
        ]
        return cgutils.pack_array(
            builder, [build(builder, *vectors) for vectors in zip(*operands, strict=True)]
        )

    return generate


def _binary(function: Any, typer: Callable[..., Any], build: Callable[..., Any]) -> None:
    for takes in ((_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)):
        generates(function, typer, *takes)(_lanewise(build))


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
    kind = _vector_among(a, b)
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
    _binary(_function, lambda a, b: _vector_among(a, b), _build)
_COMPARISONS = {
    operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=",
    operator.eq: "==", operator.ne: "!=",
}  # fmt: skip
for _function, _symbol in _COMPARISONS.items():
    _binary(_function, _mask_for, partial(_compare, _symbol))
for _function, _name in ((abs, "fabs"), (truncated, "trunc"), (root, "sqrt")):
    generates(_function, lambda values: _vector_among(values), _VectorType)(
        _lanewise(partial(_call_llvm, _name))
    )
generates(fused, lambda a, b, c: a)(_lanewise(partial(_call_llvm, "fma")))
generates(where, lambda mask, chosen, otherwise: mask.of(types.float32))(_lanewise(ir.IRBuilder.select))


@generates(converted, lambda values, dtype: values.of(dtype.instance_type))
def _converted(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    given, wanted = signature.args[0], signature.return_type
    between_floats = builder.fpext if wanted.dtype == types.float64 else builder.fptrunc
    to_integers = {types.uint8: builder.fptoui, types.int32: builder.fptosi}
    convert = to_integers.get(wanted.dtype, between_floats)
    convert = {types.uint8: builder.uitofp, types.int32: builder.sitofp}.get(given.dtype, convert)
    vector = context.get_value_type(wanted).element
    return cgutils.pack_array(
        builder, [convert(each, vector) for each in cgutils.unpack_tuple(builder, args[0], given.count)]
    )


@generates(pick, lambda values, lanes: values)
def _pick(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vectors, picked = cgutils.unpack_tuple(builder, args[0]), []
    for indices in cgutils.unpack_tuple(builder, args[1]):
        width = indices.type.count
        chosen = _permuted(builder, vectors[0], indices)
        for number, vector in enumerate(vectors[1:], start=1):
            lanes = builder.and_(indices, indices.type([len(vectors) * width - 1] * width))
            from_here = builder.icmp_signed(">=", lanes, indices.type([number * width] * width))
            chosen = builder.select(from_here, _permuted(builder, vector, indices), chosen)
        picked.append(chosen)
    return cgutils.pack_array(builder, picked)


def _permuted(builder: Any, vector: Any, indices: Any) -> Any:
    """By each index's low bits. LLVM does not find x86's instructions for this by itself."""
    if vector.type.count == 16:
        return _call("llvm.x86.avx512.permvar.sf.512", builder, vector, indices)
    if _cpu_has("avx2"):
        return _call("llvm.x86.avx2.permps", builder, vector, indices)
    permuted, width = vector, vector.type.count
    for lane in map(ir.IntType(32), range(width)):
        index = builder.and_(builder.extract_element(indices, lane), lane.type(width - 1))
        permuted = builder.insert_element(permuted, builder.extract_element(vector, index), lane)
    return permuted


def _addresses(context: Any, builder: Any, signature: Any, args: Any, kind: _VectorType) -> list[Any]:
    start = context.cast(builder, args[1], signature.args[1], types.intp)
    first = address_of(
        context, builder, signature.args[0], args[0], start, start.type(kind.width * kind.count)
    )
    first = builder.bitcast(first, context.get_value_type(kind).element.as_pointer())
    return [builder.gep(first, [start.type(index)]) for index in range(kind.count)]


def _loaded(array: Any, start: Any, width: Any) -> Any:
    if not isinstance(width, types.IntegerLiteral):
        return None
    register, element = 512 if _cpu_has("avx512f") and best_width() == 16 else 256, array.dtype.bitwidth
    lanes = register // (element if width.literal_value * element >= register else 32)  # Or as float32 has.
    return _VectorType(array.dtype, lanes, width.literal_value // lanes)


@generates(load, _loaded)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    addresses = _addresses(context, builder, signature, args, signature.return_type)
    return cgutils.pack_array(builder, [builder.load(address, align=1) for address in addresses])


@generates(store, lambda array, start, values: types.none)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    for index, address in enumerate(_addresses(context, builder, signature, args, signature.args[2])):
        builder.store(builder.extract_value(args[2], index), address, align=1)
    return context.get_dummy_value()


@generates(bits, lambda mask: types.int64)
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

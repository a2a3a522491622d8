"""The LLVM code for the operations in `scalars.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from . import scalars
from .translation import generates

_INT = types.int64


@generates(scalars.wide, lambda field: _INT(_INT))
def _wide(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[0]


@generates(scalars.div, lambda a, b: _INT(_INT, _INT))
def _div(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.sdiv(*args)


@generates(scalars.wrapping_multiply_add, lambda a, b, c: _INT(_INT, _INT, _INT))
def _wrapping_multiply_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.add(builder.mul(args[0], args[1]), args[2])


@generates(scalars.lowest_bit, lambda bits: _INT(_INT))
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


@generates(scalars.bit_count, lambda bits: _INT(_INT))
def _bit_count(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", _INT)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    """Points to the bits not yet visited."""

    def __init__(self, manager: Any, kind: _Members) -> None:
        super().__init__(manager, kind, ir.IntType(64).as_pointer())


@generates(scalars.members, lambda bits: _Members()(_INT))
def _members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    bits = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), args[0])


def address_of(context: Any, builder: Any, kind: Any, array: Any, start: Any, size: Any) -> Any:
    """A pointer to `size` elements of an array. Under NUMBA_BOUNDSCHECK, both their ends are checked."""
    array = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for end in (start, builder.add(start, size)):
            cgutils.do_boundscheck(context, builder, end, builder.add(array.nitems, size.type(1)))
    return builder.gep(array.data, [start])


@generates(scalars.address_of, lambda array, start, size: _INT(array, _INT, _INT))
def _address_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(address_of(context, builder, signature.args[0], *args), args[1].type)


@generates(scalars.copy_bytes, lambda to, source, size: types.none(_INT, _INT, _INT))
def _copy_bytes(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, *(builder.inttoptr(end, cgutils.voidptr_t) for end in args[:2]), args[2], 1)
    return context.get_dummy_value()


@generates(scalars.fetch_and_add, lambda counter, amount: _INT(counter, _INT))
def _fetch_and_add(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    counter = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.atomic_rmw("add", counter.data, args[1], "monotonic")


def _scratch_type(size: Any) -> Any:
    return types.float32[::1] if isinstance(size, types.IntegerLiteral) else None


@generates(scalars.scratch, _scratch_type)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, array = signature.args[0].literal_value, context.make_array(signature.return_type)(context, builder)
    room = cgutils.alloca_once(builder, ir.FloatType(), size)
    room.align, step = 64, args[0].type(4)
    context.populate_array(array, data=room, shape=[args[0]], strides=[step], itemsize=step, meminfo=None)
    return array._getvalue()


@generates(scalars.prefetch, lambda address: types.none(_INT))
def _prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = builder.inttoptr(args[0], cgutils.voidptr_t)
    hints = [ir.IntType(32)(hint) for hint in (0, 2, 1)]  # To read, into the second-level cache, as data.
    takes = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
    builder.call(cgutils.get_or_insert_function(builder.module, takes, "llvm.prefetch.p0"), [address, *hints])
    return context.get_dummy_value()


@generates(scalars.clear_uncached, lambda array: types.none(array))
def _clear_uncached(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Only whole cache lines can be written so. The bytes before and after those are cleared as usual."""
    array, word = context.make_array(signature.args[0])(context, builder, args[0]), ir.IntType(64)
    first, size = builder.bitcast(array.data, cgutils.voidptr_t), builder.mul(array.nitems, array.itemsize)
    before = builder.and_(builder.neg(builder.ptrtoint(first, word)), word(63))
    before = builder.select(builder.icmp_unsigned("<", before, size), before, size)
    end = builder.add(before, builder.and_(builder.sub(size, before), word(-64)))
    cgutils.memset(builder, first, before, 0)
    cgutils.memset(builder, builder.gep(first, [end]), builder.sub(size, end), 0)
    zeros, hint = ir.VectorType(word, 8)(None), builder.module.add_metadata([ir.IntType(32)(1)])
    with cgutils.for_range_slice(builder, before, end, word(64)) as (at, _):
        line = builder.bitcast(builder.gep(first, [at]), zeros.type.as_pointer())
        builder.store(zeros, line, align=64).set_metadata("nontemporal", hint)
    return context.get_dummy_value()

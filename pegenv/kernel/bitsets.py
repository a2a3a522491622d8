"""Sets of up to 64 small numbers, as the bits of an integer."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model

from .jit import primitive


def lowest_bit(bits: int) -> int:
    """The smallest member."""
    return int(bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    """All members, the smallest first."""
    bits = int(bits)
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


class _Members(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    """Points to the bits not yet visited."""

    def __init__(self, manager: Any, kind: _Members) -> None:
        super().__init__(manager, kind, cgutils.intp_t.as_pointer())


@primitive(lowest_bit, lambda bits: types.int64(types.int64))
def _lowest_bit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


@primitive(members, lambda bits: _Members()(types.int64))
def _members(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    bits = builder.load(args[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), args[0])

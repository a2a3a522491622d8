"""Marking functions as parts of compiled code. Called from Python, a part stays plain Python."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

PARTS: dict[Callable[..., Any], bool] = {}  # Each part, and whether it is inlined.
SHARED: set[Callable[..., Any]] = set()
TABLE_CALLS: dict[Callable[..., Any], Callable[[], tuple[Any, ...]]] = {}  # See `tables.py`.


def compiled(function: Function) -> Function:
    """Lets compiled code call `function`."""
    PARTS[function] = False
    return function


def inlined(function: Function) -> Function:
    """As `compiled`, for a function on the hot path that should never cost a call."""
    PARTS[function] = True
    return function


def shared(function: Function) -> Function:
    """As `compiled`, for a large function that several entries call. They share one copy of its code."""

    @functools.wraps(compiled(function))
    def call(*arguments: Any) -> Any:
        return function(*arguments)

    SHARED.add(call)
    return cast(Function, call)


def by_number(functions: Mapping[int, Callable[..., Any]]) -> Callable[..., Any]:
    """A part `(number, arguments)` that calls the function with that number, which must be one of them.

    Compiled code cannot look a function up in a table, so the table becomes a chain of comparisons.
    """
    *others, final = dict.fromkeys(functions.values())

    @inlined
    def last(number: int, arguments: tuple[Any, ...]) -> Any:
        return final(*arguments)

    chain: Callable[..., Any] = last
    for function in reversed(others):
        chain = _either(
            sum(1 << number for number in functions if functions[number] is function), function, chain
        )
    return chain


def _either(numbers: int, function: Callable[..., Any], rest: Callable[..., Any]) -> Callable[..., Any]:
    @inlined
    def either(number: int, arguments: tuple[Any, ...]) -> Any:
        return function(*arguments) if numbers >> number & 1 else rest(number, arguments)

    return either

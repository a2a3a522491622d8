"""Function tables: large parts, of which one run needs few, so that it compiles only those."""

from collections.abc import Callable, Mapping
from typing import Any

from .entry import compiler, compiling
from .parts import TABLE_CALLS, by_number

NO_HANDLE = -1


class FunctionTable:
    """Functions without a result, which compiled code calls through a handle.

    A handle holds for one process. It is the address of the function's own machine code, or, where nothing is
    compiled, its number.

    Args:
        functions: By number.
        example: Gives arguments of the types that they all take.
    """

    def __init__(
        self, functions: Mapping[int, Callable[..., None]], example: Callable[[], tuple[Any, ...]]
    ) -> None:
        self._functions, self._example, chosen = functions, example, by_number(functions)
        self._handles: dict[int, int] = {}

        def call(handle: int, arguments: tuple[Any, ...]) -> None:
            chosen(handle, arguments)

        self.call, TABLE_CALLS[call] = call, example

    def handle(self, number: int) -> int:
        """Compiles or loads that function, the first time."""
        if number not in self._handles:
            with compiling():
                tuned, function = compiler(), self._functions[number]
                takes = tuned and tuned.numba.typeof(self._example())
                self._handles[number] = tuned.address_of(function, takes) if tuned else number
        return self._handles[number]

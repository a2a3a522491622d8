"""Function tables: large parts, of which one run needs few, so that it compiles only those."""

from collections.abc import Callable, Mapping
from typing import Any

from .entry import compiling, tuned_compiler
from .parts import TABLE_CALLS, by_number, portable_form

NO_HANDLE = -1


class FunctionTable:
    """Functions without a result, which compiled code calls through a handle.

    A handle holds for one process. It is the address of the function's own machine code, or, where numba's
    internals are not used, its number.

    Args:
        functions: By number.
        example: Gives arguments of the types that they all take.
    """

    def __init__(
        self, functions: Mapping[int, Callable[..., None]], example: Callable[[], tuple[Any, ...]]
    ) -> None:
        self._functions, self._example, chosen = functions, example, by_number(functions)
        self._handles: dict[int, int] = {}

        @portable_form()
        def call(handle: int, arguments: tuple[Any, ...]) -> None:
            chosen(handle, arguments)

        self.call, TABLE_CALLS[call] = call, example

    def handle(self, number: int) -> int:
        """Compiles or loads that function, the first time."""
        if number not in self._handles:
            with compiling():
                tuned = tuned_compiler()
                self._handles[number] = (
                    tuned.address_of(self._functions[number], self._example()) if tuned else number
                )
        return self._handles[number]

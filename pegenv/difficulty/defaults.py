"""Defaults that give way to an agent's or an id's own setting, unlike the same value from a caller."""


class _Noise(float): ...


class _Split(str): ...


DEFAULT_NOISE: float = _Noise(1.0)
DEFAULT_SPLIT: str = _Split("test")


def is_given(value: object) -> bool:
    """Whether the caller chose this value."""
    return not isinstance(value, _Noise | _Split | None)

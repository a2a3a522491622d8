"""What every table of keys that users write has in common: forgiving values, and plain messages."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from pegenv.support.errors import UserError, quote, suggest

MAX_BATCH_BYTES = 8 * 2**30  # For boards with one set of observations, or for the arrays of one call.
_MAX_PROBLEMS = 5  # One slip, pasted into every peg, should not fill the screen.

_WORDING = {
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "greater_than": "must be more than {gt:,}",
    "less_than": "must be less than {lt:,}",
    "finite_number": "must be a finite number",
    "string_too_long": "must have at most {max_length:,} characters",
    **dict.fromkeys(
        ["int_type", "int_parsing", "int_parsing_size", "int_from_float"], "must be a whole number"
    ),
    **dict.fromkeys(["float_type", "float_parsing"], "must be a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "must be true or false"),
    **dict.fromkeys(["string_type", "string_unicode"], "must be text"),
    **dict.fromkeys(["list_type", "tuple_type"], "must be a list"),
    **dict.fromkeys(["dict_type", "model_type"], "must be a table of keys"),
}


class Table(BaseModel):
    """An immutable set of keys, in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A pickle of an earlier release lacks the keys that have been added since."""
        stored, fields = state["__dict__"], type(self).model_fields
        values = {
            key: stored[key] if key in stored else field.get_default(call_default_factory=True)
            for key, field in fields.items()
        }
        super().__setstate__(state | {"__dict__": values})


def as_word(value: Any) -> Any:
    """`South ` is `south`. What is not text is left for its field to refuse."""
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


def plain(value: Any) -> Any:
    """The value with its numpy numbers, arrays and tensors as Python's own numbers and lists."""
    if isinstance(value, list | tuple):
        items = [plain(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value.tolist() if hasattr(value, "tolist") else value


def as_array(value: Any) -> np.ndarray[Any, Any]:
    """`numpy.asarray`, which also takes tensors that need a gradient or are on a GPU, and bfloat16."""
    try:
        array = np.asarray(value)
    except (RuntimeError, TypeError):
        return np.asarray(plain(value))
    # JAX's small types are of no kind that numpy knows, but give Python's own numbers.
    return np.asarray(array.tolist()) if array.dtype.kind == "V" and not array.dtype.names else array


def checked_integer(name: str, value: Any, low: int, high: int) -> int:
    number = plain(value)
    if isinstance(number, bool) or not isinstance(number, int) or not low <= number <= high:
        raise UserError(f"{name} must be a whole number from {low} to {high}, not {quote(number)}")
    return number


def check_range(name: str, value: Any, low: float, high: float) -> None:
    if not isinstance(number := plain(value), int | float) or not low <= number <= high:
        raise UserError(f"{name} must be from {low:,} to {high:,}, not {quote(number)}")


def one_of(choices: Collection[str], given: Any, complaint: str) -> str:
    """The choice that is given, in any case. Otherwise the complaint is made of it, with a suggestion."""
    if not isinstance(word := as_word(given), str) or word not in choices:
        raise UserError(f"{complaint} {quote(word)}; {suggest(word, choices)}")
    return word


def refuse_too_many(count: int, what: str, bytes_each: int) -> None:
    if count * bytes_each > MAX_BATCH_BYTES:
        raise UserError(f"{count:,} {what} would pass 8 GB; ask for fewer at a time")


def _refuse_truth_value(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {str(value).lower()}")
    return value


T = TypeVar("T")
Word = Annotated[T, BeforeValidator(as_word)]
NotTruthValue = BeforeValidator(_refuse_truth_value)  # pydantic alone would read `true` as 1.


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """What is wrong with the keys given to `model`, a line a problem, each naming its key."""
    # A misspelt key comes first, as it is often the cause of the rest.
    problems = sorted(error.errors(include_url=False), key=lambda found: found["type"] != "extra_forbidden")
    lines: list[str] = []
    for problem in problems[:_MAX_PROBLEMS]:
        message = _describe(problem, model)
        if message.startswith("unknown key; choose") and any(line.endswith(message) for line in lines):
            message = "unknown key"  # The choices are long, and have been given.
        lines.append(_with_key(problem["loc"], message))
    if len(problems) > _MAX_PROBLEMS:
        lines.append(f"and {len(problems) - _MAX_PROBLEMS:,} more")
    return "\n".join(lines)


def _with_key(location: tuple[int | str, ...], message: str) -> str:
    key = "".join(
        f".{part[:60]}" if isinstance(part, str) and part.isidentifier() else f"[{quote(part)}]"
        for part in location
        if part != "[key]"
    )
    return f"{key.removeprefix('.')}: {message}" if key else message


def _describe(problem: Mapping[str, Any], model: type[BaseModel]) -> str:
    context, given = problem.get("ctx", {}), problem["input"]
    match problem["type"]:
        case "extra_forbidden":
            return f"unknown key; {_advice_on_key(problem['loc'], model)}"
        case "missing":
            return "missing; add it"
        case "value_error":
            return str(context["error"])
        case "literal_error":
            choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return f"cannot be {quote(given)}; {suggest(given, choices)}"
        case "too_long":
            return f"has more than the limit of {context['max_length']:,} entries"
        case "too_short":
            return f"needs at least {context['min_length']:,} entries"
        case kind if kind in _WORDING:
            return f"{_WORDING[kind].format(**context).removesuffix('.0')}, not {quote(given)}"
    return f"{problem['msg']}, not {quote(given)}"


def _advice_on_key(location: tuple[int | str, ...], model: type[BaseModel]) -> str:
    *parents, key = location
    models = [model]
    for parent in parents:
        fields = [each.model_fields[parent] for each in models if parent in each.model_fields]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    known = dict.fromkeys(name for each in models for name in each.model_fields)
    if key in known:
        return "it belongs to another kind of entry"
    if key in model.model_fields:  # In TOML, every key below a [header] belongs to that header.
        return f"if it is the file's own '{key}', move it above the first [header]"
    return suggest(key, known)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for argument in get_args(annotation):
        yield from _models_in(argument)
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation


M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], table: Any, source: object = None) -> M:
    """Build `model` from a user's keys, or raise a `UserError` that names the source and the key."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise UserError(within(source, explain(error, model))) from None


def within(source: object, message: object) -> str:
    """The message with its source, such as a file, before each line."""
    return "\n".join(f"{source}: {line}" if source else line for line in str(message).split("\n"))

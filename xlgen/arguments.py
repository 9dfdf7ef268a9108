"""Checks of what a program passes to xlgen, so that a wrong argument raises `XlgenError` and names itself."""

import inspect
import os
from collections.abc import Callable, Iterable
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from xlgen.errors import XlgenError

# What each annotation accepts, and what a message calls that. NumPy's numbers are no `int` or `float`.
_KINDS: dict[Any, tuple[type, str]] = {
    str: (str, "a string"),
    Literal: (str, "a string"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    os.PathLike: (os.PathLike, "a path"),
    NoneType: (NoneType, "None"),
}


def is_missing(value: object) -> bool:
    """Whether it is None, or what NumPy and pandas put in an empty cell."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def check_argument(name: str, value: object, annotation: Any) -> None:
    """Only the outer type is checked: any iterable passes for a list, whatever it holds."""
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    kinds = [_kind_of(get_origin(option) or option) for option in options]
    if not any(accepts(value) for accepts, _ in kinds):
        wanted = " or ".join(dict.fromkeys(description for _, description in kinds))
        raise XlgenError(f"`{name}` must be {wanted}, not {type(value).__name__} ({repr(value)[:60]}).")


def checking_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, refusing any argument that its annotation rules out."""
    parameters = inspect.signature(function).parameters

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for name, value in [*zip(parameters, arguments, strict=False), *keywords.items()]:
            if name in parameters and parameters[name].kind is not inspect.Parameter.VAR_POSITIONAL:
                check_argument(name, value, parameters[name].annotation)
        return function(*arguments, **keywords)

    return checked


def _kind_of(annotation: Any) -> tuple[Callable[[object], bool], str]:
    if annotation in _KINDS:
        accepted, description = _KINDS[annotation]
        return lambda value: isinstance(value, accepted), description
    if not isinstance(annotation, type) or annotation in (Any, bool, inspect.Parameter.empty):
        return lambda value: True, "anything"
    if issubclass(annotation, Iterable):
        return lambda value: isinstance(value, Iterable) and not isinstance(value, bytes), "a list"
    # Like a type checker's protocols, any object with the same methods will do.
    methods = [name for name, member in vars(annotation).items() if callable(member) and not name.startswith("_")]
    article = "an" if annotation.__name__[0] in "AEIOU" else "a"
    return lambda value: all(hasattr(value, name) for name in methods), f"{article} {annotation.__name__}"

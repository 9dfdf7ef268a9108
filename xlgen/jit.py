"""Numba's compiler, also where its cache cannot be written."""

from collections.abc import Callable
from typing import Any

import numba


def njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """As `numba.njit`. If the install folder and the home folder are both read-only, each run compiles afresh."""

    def compile_lazily(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(**options)(function)  # noqa: TID251
        except RuntimeError:  # "cannot cache function: no locator available"
            uncached: dict[str, Any] = options | {"cache": False}
            return numba.njit(**uncached)(function)  # noqa: TID251

    return compile_lazily

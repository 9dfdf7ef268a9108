"""Probabilistic context-free grammars, as NLTK's `PCFG.fromstring` reads them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xlgen.formats.streams import AnyPath, create_bytes


class Symbol(NamedTuple):
    name: str
    is_terminal: bool = False


Production = tuple[str, list[Symbol], float]


def write_pcfg(path: AnyPath, productions: Iterable[Production]) -> None:
    """The left side of the first production is the start symbol."""
    with create_bytes(path) as stream:
        for left, right, chance in productions:
            # NLTK reads no exponents.
            number = np.format_float_positional(chance, precision=9, fractional=False, trim="0")
            stream.write(f"{left} -> {' '.join(map(_spell, right))} [{number}]\n".encode())


def _spell(symbol: Symbol) -> str:
    if not symbol.is_terminal:
        return symbol.name
    # The format has no escapes, so a word with both kinds of quote gets a typographic one.
    return '"' + symbol.name.replace('"', "”") + '"' if "'" in symbol.name else f"'{symbol.name}'"

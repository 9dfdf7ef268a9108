"""What is known of a language before any text is read."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from xlgen.errors import XlgenError
from xlgen.formats.text import read_lines
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme, read_lexemes


@dataclass
class Resources:
    """`frequencies` are shares of running text in general use, and may be empty."""

    code: str
    grammar: Grammar
    lexemes: list[Lexeme]
    analogy: Analogy
    frequencies: Mapping[str, float]


def read_toml(path: Path) -> dict:
    try:
        return tomllib.loads("\n".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise XlgenError(f"{path} is not valid TOML: {error}. Correct it and run again.") from None


def load_resources(code: str, grammar: Path, lexicon: Path, use_wordfreq: bool) -> Resources:
    from wordfreq import available_languages, get_frequency_dict

    lexemes = list(read_lexemes(lexicon))
    frequencies = get_frequency_dict(code) if use_wordfreq and code in available_languages() else {}
    return Resources(code, Grammar(read_toml(grammar)), lexemes, Analogy.learn(lexemes), frequencies)

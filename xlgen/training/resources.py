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
from xlgen.languages.links import MAX_PREPOSITIONS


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


def read_grammar(path: Path) -> Grammar:
    settings = read_toml(path)
    if "name" not in settings:
        raise XlgenError(f'{path} does not name its language. Add a first line such as name = "Spanish".')
    grammar = Grammar(settings)
    if len(grammar.prepositions) > MAX_PREPOSITIONS:
        raise XlgenError(f"{path} has over {MAX_PREPOSITIONS} `prepositions`. Move the rarest to `function_words.ADP`.")
    if grammar.genitive not in ("", *grammar.prepositions):
        raise XlgenError(f"{path}: the genitive {grammar.genitive!r} is not among the `prepositions`. Add it there.")
    return grammar


def general_frequencies(code: str, use_wordfreq: bool) -> Mapping[str, float]:
    from wordfreq import available_languages, get_frequency_dict

    return get_frequency_dict(code) if use_wordfreq and code in available_languages() else {}


def load_resources(code: str, grammar: Path, lexicon: Path, use_wordfreq: bool) -> Resources:
    lexemes, frequencies = list(read_lexemes(lexicon)), general_frequencies(code, use_wordfreq)
    return Resources(code, read_grammar(grammar), lexemes, Analogy.learn(lexemes), frequencies)

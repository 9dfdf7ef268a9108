"""The resources of a language that lacks a grammar file, a lexicon or both."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xlgen.errors import XlgenError
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.induction.entries import word_lexemes
from xlgen.languages.induction.minimal import minimal_settings
from xlgen.languages.induction.paradigms import derive_lexemes
from xlgen.languages.induction.settings import derive_settings
from xlgen.languages.induction.treebank import read_treebank
from xlgen.languages.lexeme import read_lexemes
from xlgen.languages.tags import ADJ, NOUN
from xlgen.training.dictionary import Translatable
from xlgen.training.resources import Resources, general_frequencies, read_grammar


def derive_resources(
    code: str,
    grammars: Sequence[Path | None],
    lexicon: Path | None,
    texts: Sequence[Path],
    dictionary: Sequence[Translatable],
    side: int,
    use_wordfreq: bool,
) -> Resources:
    """`grammars` are both sides' files, and `side` is this language's place among them and in the dictionary."""
    treebank, frequencies = read_treebank(texts), general_frequencies(code, use_wordfreq)
    lexemes = list(read_lexemes(lexicon)) if lexicon else derive_lexemes(treebank, frequencies.get)
    if not {NOUN, ADJ} <= {lexeme.pos for lexeme in lexemes}:
        names = lexicon or ", ".join(map(str, texts))
        raise XlgenError(
            f"{names}: xlgen has no lexicon for {code!r}, and finds no nouns and adjectives with their lemmas here. "
            "Add a CoNLL-U file to `corpus`, or name a file of nouns and adjectives under `lexicon`."
        )
    analogy = Analogy.learn(lexemes)
    if not lexicon:
        listed = dict.fromkeys((row.words[side], row.pos[side]) for row in dictionary)
        entries = [(word, pos) for word, pos in listed if pos is not None and pos <= ADJ and word.islower()]
        # They join the lexicon now, so that plain text is tagged with them too.
        lexemes += list(word_lexemes(entries, lexemes, frequencies.get))
    own, other = grammars[side], grammars[1 - side]
    if own:
        return Resources(code, read_grammar(own), lexemes, analogy, frequencies)
    settings = {"name": code} | (_translated_settings(read_grammar(other), dictionary, side) if other else {})
    if treebank.words:
        settings |= derive_settings(treebank, lexemes)
    else:
        settings |= minimal_settings(texts, lexemes)
        logging.getLogger("xlgen").warning(
            f"{code} has no `grammar` and no CoNLL-U text, so the model will know none of its articles or prepositions."
        )
    return Resources(code, Grammar(settings), lexemes, analogy, frequencies)


def _translated_settings(other: Grammar, dictionary: Sequence[Translatable], side: int) -> dict[str, Any]:
    """Tags do not say which word means `very` or `three`, but the dictionary may."""
    rows = sorted(dictionary, key=lambda row: -row.weight)[::-1]
    words = {row.words[1 - side]: row.words[side] for row in rows if row.words[side].isalpha()}
    numbers = [words[number] for number in other.numbers if number in words]
    return {
        "degrees": {degree: words[word] for degree, word in other.degrees.items() if word in words},
        "numbers": numbers if len(numbers) == len(other.numbers) else [],
    }

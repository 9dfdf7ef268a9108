"""Derive the package's lexicons and the wordnet dictionary from public resources; see docs/training.md."""

import lzma
from pathlib import Path

import typer
from english import english_lexemes
from italian import italian_lexemes
from pairs import dictionary_rows, participle_pairs, weighted_pairs
from wordnets import Wordnets

from xlgen.languages.grammar import DATA
from xlgen.languages.lexeme import lexeme_lines
from xlgen.languages.tags import PART

DICTIONARY = Path(__file__).parents[2] / "dictionaries/en-it.wordnets.tsv"
CREDIT = "# CC BY-SA 4.0; NOTICE.md gives the full credit. Derived from "
# English gerunds and past participles, with the Italian endings that match them.
PARTICIPLES = {True: {"are": "ante", "ere": "ente", "ire": "ente"}, False: {"are": "ato", "ere": "uto", "ire": "ito"}}
ACTION_NOUNS = ("azione", "amento", "imento", "izione", "atura")


def main(nltk_corpora: Path, node_modules: Path):
    wordnets = Wordnets(nltk_corpora)
    english, italian = english_lexemes(wordnets), italian_lexemes(wordnets, node_modules)
    for code, lexemes, sources in (
        ("en", english, "LemmInflect, WordNet 3.0 and wordfreq."),
        ("it", italian, "Morph-it!, MultiWordNet, ItalWordNet, Wiktionary, CLDR and wordfreq."),
    ):
        text = "\n".join([CREDIT + sources, *sorted(lexeme_lines(lexemes)), ""])
        (DATA / f"{code}.lexicon.tsv.xz").write_bytes(lzma.compress(text.encode()))
    pairs = weighted_pairs(wordnets)
    participles = ({lexeme.lemma for lexeme in lexemes if lexeme.pos == PART} for lexemes in (english, italian))
    pairs.update(participle_pairs(pairs, *participles, PARTICIPLES, ACTION_NOUNS))
    spellings = [{form for lexeme in lexemes for form in lexeme.cells_by_form()} for lexemes in (english, italian)]
    rows = dictionary_rows(pairs, spellings[0].__contains__, spellings[1].__contains__)
    header = [
        CREDIT + "WordNet 3.0, MultiWordNet, ItalWordNet, Wiktionary and CLDR.",
        "# Columns: English, Italian, their parts of speech, a weight.",
    ]
    DICTIONARY.write_text("\n".join([*header, *rows, ""]), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)

"""Derive the package's lexicons and the wordnet dictionary from public resources; see docs/training.md."""

import lzma
from collections import Counter
from pathlib import Path

import typer
from english import english_lexemes
from italian import italian_lexemes
from wordnets import POS, Wordnets

from xlgen.languages.grammar import DATA
from xlgen.languages.lexeme import lexeme_lines
from xlgen.languages.tags import ADJ, NOUN, PART, TAGS, VERB

DICTIONARY = Path(__file__).parents[2] / "dictionaries/en-it.wordnets.tsv"
CREDIT = "# CC BY-SA 4.0; NOTICE.md gives the full credit. Derived from "
# English gerunds and past participles, with the Italian endings that match them.
PARTICIPLES = {True: {"are": "ante", "ere": "ente", "ire": "ente"}, False: {"are": "ato", "ere": "uto", "ire": "ito"}}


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
    pairs.update(participle_pairs(pairs, english, italian))
    spellings = [{form for lexeme in lexemes for form in lexeme.cells_by_form()} for lexemes in (english, italian)]
    rows = [
        f"{source}\t{target}\t{TAGS[source_pos]}\t{TAGS[target_pos]}\t{weight:.2g}"
        for (source, target, source_pos, target_pos), weight in sorted(pairs.items())
        if weight >= 0.01 and source.lower() in spellings[0] and target.lower() in spellings[1]
    ]
    header = [
        CREDIT + "WordNet 3.0, MultiWordNet, ItalWordNet, Wiktionary and CLDR.",
        "# Columns: English, Italian, their parts of speech, a weight.",
    ]
    DICTIONARY.write_text("\n".join([*header, *rows, ""]), encoding="utf-8")


def weighted_pairs(wordnets):
    """A pair weighs more when the sense is a common one of the English word, and when the wordnets agree on it."""
    strength = {key: (count + 2 / rank) for key, (rank, count) in wordnets.senses.items()}
    totals = Counter()
    for (lemma, synset), value in strength.items():
        totals[lemma, synset[-1]] += value
    pairs = Counter()

    def link(source_synset, target_synset, scale):
        votes = wordnets.italian.get(target_synset, {})
        for source in wordnets.english.get(source_synset, ()):
            share = strength.get((source.lower(), source_synset), 0) / (totals[source.lower(), source_synset[-1]] or 1)
            headword = 1.5 if (source_synset, source) in wordnets.wiktionary_headwords else 1
            for target, vote in votes.items():
                key = source, target, POS[source_synset[-1]], POS[target_synset[-1]]
                pairs[key] += scale * headword * share**0.6 * vote / len(votes) ** 0.5

    for synset in wordnets.italian:
        link(synset, synset, 1)
    for adjective, noun in set(wordnets.pertains_to):
        link(adjective, noun, 0.3)
        link(noun, adjective, 0.3)
    return pairs


def participle_pairs(pairs, english, italian):
    """Where two verbs translate each other, so do their participles."""
    english_participles, italian_participles = (
        {lexeme.lemma for lexeme in lexemes if lexeme.pos == PART} for lexemes in (english, italian)
    )
    found = Counter()
    for (source, target, pos, _), weight in pairs.items():
        stems = {source, source.removesuffix("e"), source + source[-1], source[:-1] + "i"}
        for participle in {stem + ending for stem in stems for ending in ("ed", "ing")} & english_participles:
            translation = target[:-3] + PARTICIPLES[participle.endswith("ing")].get(target[-3:], "?")
            if pos == VERB and translation in italian_participles:
                found[participle, translation, ADJ, ADJ] += weight / 2
            if pos == VERB and participle.endswith("ing"):
                for ending in ("azione", "amento", "imento", "izione", "atura"):
                    found[participle, target[:-3] + ending, NOUN, NOUN] += weight / 4
    return found


if __name__ == "__main__":
    typer.run(main)

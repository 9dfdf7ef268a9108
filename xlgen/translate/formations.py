"""Greek, Latin and chemical formations, by their parts: `recto` + `vaginal` gives `retto` + `vaginale`."""

from collections.abc import Iterator
from typing import NamedTuple

from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ
from xlgen.model.phrases import Direction

_SHORTEST_PREFIX, _SHORTEST_STEM, _MOST_PREFIXES = 2, 5, 2
_ENDING_LENGTHS = (5, 4, 3)
_LEAST_STEM_SIMILARITY = 0.5  # a learned word keeps its roots: subaortic has aortico, but subway has no via
_LEAST_PROBABILITY = 0.003


class Formation(NamedTuple):
    """One way to read a word by its parts: the part of speech and cells of its stem, and a translation."""

    pos: int
    cells: int
    translation: Lexeme
    probability: float


def translate_by_parts(word: str, direction: Direction) -> list[Formation]:
    """Of the splits whose stem the model knows, those with the longest stem."""
    from rapidfuzz.distance.Indel import normalized_similarity

    source, target = direction.source.lexicon, direction.target.lexicon
    for stem, prefixes in sorted(_splits(word, direction, _MOST_PREFIXES), key=lambda split: -len(split[0])):
        spelling, found = source.spellings.find(stem), []
        senses = [sense for sense in (source.senses(spelling) if spelling >= 0 else ()) if not sense.degree]
        for sense in (sense for sense in senses if source.pos[sense.entry] <= ADJ):
            for entry, share in direction.translations(sense.entry):
                forms, pos = target.forms(entry), int(target.pos[entry])
                lemma = next(filter(None, forms))
                if lemma.isalpha() and lemma.islower() and normalized_similarity(stem, lemma) >= _LEAST_STEM_SIMILARITY:
                    for prefix, probability in prefixes.items():
                        lexeme = Lexeme(pos, tuple(form and prefix + form for form in forms))
                        found.append(Formation(int(source.pos[sense.entry]), sense.cells, lexeme, probability * share))
        if found := [formation for formation in found if formation.probability >= _LEAST_PROBABILITY]:
            return sorted(found, key=lambda formation: -formation.probability)
    return []


def ending_regularity(lemma: str, direction: Direction) -> float:
    """How often a word that ends as `lemma` does translates by its spelling: 0.9 for -itis, and near 0 for -ness."""
    endings = (direction.formations.get(f"-{lemma[-length:]}") for length in _ENDING_LENGTHS)
    return next((regularity for regularity in endings if regularity is not None), 0.0)


def _splits(word: str, direction: Direction, most_prefixes: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Each stem that is left after known prefixes, with their translations joined."""
    for length in range(_SHORTEST_PREFIX, len(word) - _SHORTEST_STEM + 1) if most_prefixes else ():
        if firsts := direction.formations.get(f"{word[:length]}-"):
            yield word[length:], firsts
            for stem, rests in _splits(word[length:], direction, most_prefixes - 1):
                yield stem, {first + rest: p * q for first, p in firsts.items() for rest, q in rests.items()}

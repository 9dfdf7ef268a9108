"""How learned words are built in both languages, from the pairs that the dictionaries and lists hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from xlgen.formats.strings import StringMap
from xlgen.training.bilingual import Bilingual
from xlgen.training.inventory import Inventories, is_spellable
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.similarity import Similar

_SHORTEST_PREFIX, _LONGEST_PREFIX, _SHORTEST_STEM = 2, 12, 5
_FEWEST_PREFIXED, _LEAST_PREFIX_SHARE = 3, 0.15
_ENDING_LENGTHS, _FEWEST_ENDING = (3, 4, 5), 8


def spelling_arrays(
    side: int,
    codes: Sequence[str],
    inventories: Inventories,
    bilingual: Bilingual,
    lists: ListEvidence | None,
    similar: Similar,
) -> dict[str, np.ndarray]:
    """The speller, and under `hypo-` each translation of a prefix with its share, and under `-itis` how often a word
    with that ending translates as the speller would have it."""
    source, target = inventories.sides[side].lexemes, inventories.sides[1 - side].lexemes
    pairs = np.array(bilingual.dictionaries[side].nonzero())
    if lists:
        pairs = np.hstack([pairs, lists.attested.entries[:: -1 if side else 1]])
    translations: dict[str, set[str]] = defaultdict(set)
    respelled = {}
    for first, second in np.unique(pairs, axis=1).T.tolist():
        if is_spellable(source[first]):
            translations[source[first].lemma.lower()].add(target[second].lemma.lower())
            respelled[source[first].lemma.lower()] = similar.likeliest_spellings[first]
    name = f"{codes[side]}-{codes[1 - side]}"
    formations = _prefixes(translations) | _regular_endings(translations, respelled)
    arrays = StringMap.pack(inventories.spellers[side].rules, f"{name}.speller")
    return arrays | StringMap.pack(formations, f"{name}.formations")


def _prefixes(translations: dict[str, set[str]]) -> dict[str, object]:
    """hypotension, ipotensione and tension, tensione give hypo-, ipo-."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for word, targets in translations.items():
        for length in range(_SHORTEST_PREFIX, min(_LONGEST_PREFIX, len(word) - _SHORTEST_STEM) + 1):
            stems = translations.get(word[length:], ())
            prefixes = {target.removesuffix(stem) for target in targets for stem in stems if target.endswith(stem)}
            if stems:
                found[word[:length]].update([prefix for prefix in prefixes if prefix.isalpha()] or [""])
    shares = {
        prefix: {
            output: round(count / (counts.total() + 1), 2)
            for output, count in counts.items()
            if output and count >= _FEWEST_PREFIXED
        }
        for prefix, counts in found.items()
    }
    kept = {
        prefix: {k: v for k, v in outputs.items() if v >= _LEAST_PREFIX_SHARE} for prefix, outputs in shares.items()
    }
    return {f"{prefix}-": dict(sorted(outputs.items())) for prefix, outputs in kept.items() if outputs}


def _regular_endings(translations: dict[str, set[str]], respelled: dict[str, str]) -> dict[str, object]:
    words, regular = Counter[str](), Counter[str]()
    for word, targets in translations.items():
        endings = [word[-length:] for length in _ENDING_LENGTHS if len(word) >= length + _SHORTEST_STEM - 1]
        words.update(endings)
        regular.update(endings if respelled[word] in targets else ())
    return {
        f"-{ending}": round(regular[ending] / (count + 1), 2)
        for ending, count in words.items()
        if count >= _FEWEST_ENDING
    }

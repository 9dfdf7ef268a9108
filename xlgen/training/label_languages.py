"""What labels need of each language: its label grammar, its verbs, and its nouns' genders."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from heapq import nlargest
from operator import or_

import numpy as np

from xlgen.constructions.verbs import Verbs
from xlgen.constructions.words import LEAST_NOUN_SHARE, PREFIX, verbs_name
from xlgen.languages.grammar import DATA
from xlgen.languages.label_grammar import LabelGrammar
from xlgen.languages.tags import ALL_CELLS, CELLS, FEMININE_CELLS, NOUN
from xlgen.model.phrases import Language
from xlgen.training.resources import read_toml

_TRANSLATIONS = 4
_LEAST_ARTICLES, _STRAY_ARTICLES = 2, 0.03
_LEAST_ZIPF = 1.5
_LEAST_SHARE = 0.05

VerbPair = tuple[str, str, float]  # infinitives in the model's first and second language, and a weight


def pack_languages(
    first: Language, second: Language, verbs: Iterable[VerbPair], pairs: Sequence[tuple[str, str]]
) -> dict[str, np.ndarray]:
    """A language without `data/CODE.labels.toml` has no verb forms but those that the memories show."""
    languages = first, second
    files = [DATA / f"{language.code}.labels.toml" for language in languages]
    settings = [read_toml(file) if file.is_file() else {} for file in files]
    grammars = [
        LabelGrammar(own, language.lexicon.word_list) for own, language in zip(settings, languages, strict=True)
    ]
    for side, own in enumerate(settings):
        own["nouns"] = _noun_cells((pair[side] for pair in pairs), languages[side])
    weights: list[dict[str, dict[str, float]]] = [defaultdict(lambda: defaultdict(float)) for _ in languages]
    for *pair, weight in verbs:
        zipfs = [
            _zipf(verb, language, grammar) for verb, language, grammar in zip(pair, languages, grammars, strict=True)
        ]
        if min(zipfs) >= _LEAST_ZIPF:
            for side in (0, 1):
                weights[side][pair[side]][pair[1 - side]] += weight * zipfs[1 - side]
    arrays = {}
    for language, own, grammar, by_verb in zip(languages, settings, grammars, weights, strict=True):
        arrays[f"{PREFIX}.{language.code}.grammar"] = np.frombuffer(json.dumps(own).encode(), np.uint8)
        shares = {verb: _shares(by_verb[verb]) for verb in sorted(by_verb)}
        arrays |= Verbs.pack(shares, grammar, verbs_name(language.code))
    return arrays


def _noun_cells(texts: Iterable[str], language: Language) -> dict[str, int]:
    """The cells of the nouns whose articles contradict the lexicon: `il file` is no plural of `fila`."""
    grammar, lexicon = language.grammar, language.lexicon
    articles = {
        word: marker.cells
        for word, marker in grammar.markers.items()
        if marker.article and _has_one_gender(marker.cells)
    }
    words = " . ".join(texts).lower().replace(".", " .").split() if articles else []
    # Before a function word or a stop, what follows an article is no adjective.
    triples = zip(words, words[1:], words[2:], strict=False)
    pairs = Counter(
        (article, word)
        for article, word, after in triples
        if article in articles and (after in grammar.closed_words or not after.isalpha())
    )
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(CELLS)))
    for (article, word), count in pairs.items():
        counts[word] += [count * (articles[article] >> cell & 1) for cell in CELLS]
    found = {}
    for word, by_cell in counts.items():
        if by_cell.sum() >= _LEAST_ARTICLES and word.isalpha() and word not in grammar.closed_words:
            row = lexicon.spellings.find(word)
            senses = lexicon.senses(row) if row >= 0 else []
            least = LEAST_NOUN_SHARE * sum(sense.occurrences for sense in senses)
            nouns = [sense for sense in senses if lexicon.pos[sense.entry] == NOUN and sense.occurrences >= least]
            listed = reduce(or_, (sense.cells for sense in nouns), 0)
            gender = FEMININE_CELLS if by_cell[2:].sum() > by_cell[:2].sum() else ALL_CELLS ^ FEMININE_CELLS
            seen = sum(1 << cell for cell in CELLS if by_cell[cell] > _STRAY_ARTICLES * by_cell.sum())
            if (cells := (seen | listed) & gender) != listed:
                found[word] = cells
    return found


def _has_one_gender(cells: int) -> bool:
    return not (cells & FEMININE_CELLS and cells & ~FEMININE_CELLS)


def _zipf(verb: str, language: Language, grammar: LabelGrammar) -> float:
    """0 for what cannot be conjugated: `fare testa o croce`, `unirsi`."""
    attested = language.lexicon.word_list.get(verb)
    return (
        attested.zipf if attested and verb.isalpha() and verb.islower() and grammar.conjugate(verb, "imperative") else 0
    )


def _shares(weights: dict[str, float]) -> dict[str, float]:
    shares = {
        verb: weights[verb] / sum(weights.values()) for verb in nlargest(_TRANSLATIONS, weights, weights.__getitem__)
    }
    return {verb: share for verb, share in shares.items() if share >= _LEAST_SHARE}

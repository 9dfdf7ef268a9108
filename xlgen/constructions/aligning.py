"""Pairs of labels as numbered tokens, with the probability of a link between each two."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from xlgen.constructions.hashing import combine
from xlgen.constructions.tables import SLOT_KEY, ConstructionTable
from xlgen.constructions.tokens import Label, general_key, is_literal
from xlgen.constructions.words import LabelLanguage, WordColumns, Words
from xlgen.corpus.hmm_alignment import align_words
from xlgen.corpus.vocabulary import BEGIN, END, UNKNOWN, flatten
from xlgen.ragged import expand

MAX_TOKENS = 18  # Longer pairs cost much, and say little of labels.
_ROUNDS = (3, 6)
_PRIOR_LINKS = 2.0  # What a sure pair of the bundled model, or two words spelled alike, count for.
_CAPITALISED_SHARE = 0.8


class Side:
    """One language's labels. A sentence has its markers; `slot` is the number of the word that stands for a slot."""

    def __init__(self, labels: Sequence[Label], language: LabelLanguage) -> None:
        self.labels, self.language = labels, language
        self.words = Words(language)
        # The aligner's markers are 0 to 2, and 0 is padding here too.
        self.slot = self.words.number(["\x01e", SLOT_KEY])[-1]
        assert self.slot == UNKNOWN
        keys = list(dict.fromkeys(chain.from_iterable(label.keys for label in labels)))
        numbers = dict(zip(keys, self.words.number(map(general_key, keys)), strict=True))
        self.plain_sentences = [tuple(map(numbers.__getitem__, label.keys)) for label in labels]
        self._text, self._starts = flatten([(BEGIN, *sentence, END) for sentence in self.plain_sentences])
        self.sentences = [self._text[start:stop] for start, stop in pairwise(self._starts.tolist())]
        singular = language.tokenizer.singular
        self.words.number(singular.values())
        self.as_target = np.array(self.words.number([singular.get(key, key) for key in self.words.keys]))
        self.is_literal = np.array([is_literal(key) and key != SLOT_KEY for key in self.words.keys])
        is_marker = [key in language.grammar.markers for key in self.words.keys]
        self.is_telling = ~np.array(is_marker) & (np.arange(len(is_marker)) > self.slot)  # no article or preposition
        self.endings = np.array([label.ending_kind for label in labels], np.intp)

    @cached_property
    def facts(self) -> WordColumns:
        return self.words.facts()

    def text(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The words of these sentences end to end, and the place in `rows` of each word's sentence."""
        owners, places = expand(self._starts[rows], np.diff(self._starts)[rows])
        return self._text[places], owners

    def negates(self, rows: np.ndarray) -> np.ndarray:
        words, owners = self.text(rows)
        return np.bincount(owners, self.facts.is_negation[words]) > 0

    def capitalised(self, rows: np.ndarray) -> list[str]:
        """The spellings with capitals that words nearly always have inside a label: `PDF`, `Linux`."""
        inner = Counter(chain.from_iterable(self.labels[row].pieces[1:] for row in rows.tolist()))
        totals: Counter[str] = Counter()
        for piece, count in inner.items():
            totals[piece.lower()] += count
        usual = (word for word, count in inner.items() if count > max(_CAPITALISED_SHARE * totals[word.lower()], 1))
        return sorted(word for word in usual if word.isalpha() and not word.islower() and len(word) > 1)


@dataclass
class AlignedLabels:
    """`links` has a matrix (source tokens + 2, target tokens + 2) for each pair, and `kept` its place in the input."""

    source: Side
    target: Side
    links: list[np.ndarray]
    kept: np.ndarray

    def reversed(self) -> "AlignedLabels":
        return AlignedLabels(
            self.target, self.source, [np.ascontiguousarray(links.T) for links in self.links], self.kept
        )


def align_labels(
    pairs: Iterable[tuple[str, str]],
    source: LabelLanguage,
    target: LabelLanguage,
    known: ConstructionTable | None = None,
) -> AlignedLabels | None:
    """None if no pair is short enough. The word pairs that are `known` guide the links of a small memory."""
    split = ((source.tokenizer.split(one), target.tokenizer.split(other)) for one, other in pairs)
    rows = [(row, *pair) for row, pair in enumerate(split) if all(0 < len(side.keys) <= MAX_TOKENS for side in pair)]
    if not rows:
        return None
    kept, source_labels, target_labels = zip(*rows, strict=True)
    sides = Side(source_labels, source), Side(target_labels, target)

    def prior_counts(source_words: np.ndarray, target_words: np.ndarray) -> np.ndarray:
        stems = sides[0].facts.stem[source_words], sides[1].facts.stem[target_words]
        is_alike = (stems[0] == stems[1]) & (sides[0].is_literal | sides[0].facts.is_content)[source_words]
        known_links = known.word_pairs[combine(0, *stems)].mean(axis=0) if known else 0
        return _PRIOR_LINKS * np.maximum(is_alike, known_links)

    links = align_words(sides[0].plain_sentences, sides[1].plain_sentences, _ROUNDS, prior_counts)
    _tie_negations(*sides, links)
    _tie_negations(sides[1], sides[0], [matrix.T for matrix in links])
    return AlignedLabels(*sides, links, np.array(kept))


def _tie_negations(plain: Side, negating: Side, links: Sequence[np.ndarray]) -> None:
    """Give a negation that the other side lacks the links of the word that it denies.

    `outdated` with `non è aggiornato` must not teach that `outdated` is `aggiornato`.
    """
    rows = np.arange(len(links))
    negations = [side.negates(rows) for side in (plain, negating)]
    for row in np.flatnonzero(negations[1] & ~negations[0]).tolist():
        sentence, matrix = negating.sentences[row], links[row]
        for place in np.flatnonzero(negating.facts.is_negation[sentence]):
            denied = place + 1 + negating.facts.is_content[sentence[place + 1 :]].argmax()
            if denied < len(sentence) - 1:
                matrix[:, place] = np.maximum(matrix[:, place], matrix[:, denied])

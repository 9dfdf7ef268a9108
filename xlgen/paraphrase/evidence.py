"""What speaks for each word that could fill a slot of a paraphrase. `weights.json` weighs these features by name."""

from functools import cache
from typing import NamedTuple

import numpy as np

from xlgen.composition.network import Network
from xlgen.composition.selection import SELECTIONS
from xlgen.formats.squeeze import log_counts
from xlgen.languages.affixes import Derivation
from xlgen.languages.lexicon import IS_TERM, PLACEHOLDERS
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, PREPOSITION
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.phrases import VECTOR_SCALE, Direction
from xlgen.paraphrase.relatives import Relatives, share_stem
from xlgen.paraphrase.source import Source, Term

Features = dict[str, np.ndarray | float]
ADJECTIVE_LINKS = np.array([ADJECTIVE_BEFORE, ADJECTIVE_AFTER])
_PREPOSITION_LINKS = np.flatnonzero(PREPOSITION >= 0)
_SAME_STEM, _SURE_SYNONYMY = 0.6, 4
_RARELY = 0.02
_COSINE_SCALE = 10  # so that all features have a like spread
_BLOCK_ROWS = 512


class Slot(NamedTuple):
    """Rival `entries`, and features that have a value for each of them or one for all."""

    entries: np.ndarray
    features: Features


class _Pool(NamedTuple):
    entries: np.ndarray
    vectors: np.ndarray  # in int8, as stored
    log_counts: np.ndarray

    def dot(self, vector: np.ndarray) -> np.ndarray:
        """By blocks that fit the cache, since finding memory for all rows as floats would slow a cold start."""
        scaled = vector * np.float32(1 / VECTOR_SCALE)
        starts = range(0, max(len(self.vectors), 1), _BLOCK_ROWS)
        return np.concatenate([self.vectors[at : at + _BLOCK_ROWS].astype(np.float32) @ scaled for at in starts])


class Evidence:
    def __init__(self, direction: Direction) -> None:
        self.language, self.relatives = direction.source, Relatives(direction)
        self._selections = [Network.load(direction.arrays, name) for name in SELECTIONS]
        self._usage = direction.source.usage
        self._stored_vectors = direction.source.stored_vectors
        self._pool = cache(self._find_pool)

    def noun(self, source: Source, adjective: Term) -> Slot:
        """AN to N: a noun that is close to both words."""
        pool, noun = self._pool(NOUN), source.noun
        to_adjective, to_noun = (pool.dot(self._vector(term.entry)) for term in (adjective, noun))
        term, is_adjective = self._as_term(noun, adjective), self._is_same_word(adjective, pool)
        synonymy = sum(self.relatives.by_translation(entry).over(pool.entries).max(axis=0) for entry in term)
        is_derived = (self.relatives.by_stem(adjective.form).over(pool.entries)[0] >= _SAME_STEM) & ~is_adjective
        features: Features = {
            "adjective cosine": _COSINE_SCALE * to_adjective,
            "noun cosine": _COSINE_SCALE * to_noun,
            "lesser cosine": _COSINE_SCALE * np.minimum(to_adjective, to_noun),
            "selection": pool.dot(self._selects(adjective.entry, of_modifier=False)),
            "pair count": np.log1p(self._pair_counts(pool.entries, np.array([adjective.entry]))),
            "term translations": synonymy,
            "phrase is term": bool(term),
            "is the adjective": is_adjective,
            # `elettricità` is `energia elettrica`, as dictionaries say, but no other `elettrica` thing.
            "drops the noun": is_derived & (synonymy < _SURE_SYNONYMY),
            **self._frequency(pool),
            **self._kinship("adjective", adjective.form, adjective.entry, pool),
            **self._kinship("noun", self.lemma(noun.entry), noun.entry, pool),
        }
        return _without(Slot(pool.entries, features), noun.entry)

    def head(self, source: Source) -> Slot:
        """N to AN: a like noun that is general enough to need an adjective."""
        pool, noun = self._pool(NOUN), source.noun
        rates = self._usage.rate(pool.entries[:, None], ADJECTIVE_LINKS, as_head=True).sum(axis=1)
        features = self._part_of(source, pool, 1) | {
            "takes adjectives": np.log(rates),
            "compound": self.relatives.ending_of(self.lemma(noun.entry)).over(pool.entries)[0],
        }
        return _without(Slot(pool.entries, features), noun.entry)

    def adjective(self, source: Source) -> Slot:
        """N to AN: an adjective that is like the noun, or typical of it."""
        pool, noun = self._pool(ADJ), source.noun
        rates = self._usage.rate(pool.entries[:, None], ADJECTIVE_LINKS, as_head=False).sum(axis=1)
        features = self._part_of(source, pool, 0) | {
            "modifies nouns": np.log(rates),
            "selection": pool.dot(self._selects(noun.entry, of_modifier=True)),
            "pair count": np.log1p(self._pair_counts(np.array([noun.entry]), pool.entries)),
        }
        return Slot(pool.entries, features)

    def pair(self, source: Source, adjectives: np.ndarray, heads: np.ndarray) -> Features:
        """N to AN: whether the words go together, and add up to the noun. Shapes: (n,) twice."""
        # A few distinct words make all the pairs, so products are taken between those.
        (modifiers, rows), (nouns, columns) = (self._distinct_vectors(entries) for entries in (adjectives, heads))
        mutual, counts = (modifiers @ nouns.T)[rows, columns], self._pair_counts(heads, adjectives)
        lengths = np.sqrt((modifiers**2).sum(axis=1)[rows] + 2 * mutual + (nouns**2).sum(axis=1)[columns])
        vector = self._vector(source.noun.entry)
        terms = self.relatives.synonymous_terms(source.noun.entry)
        noun, distinct = self.lemma(source.noun.entry), np.unique(adjectives).tolist()
        return {
            "sum cosine": _COSINE_SCALE * ((modifiers @ vector)[rows] + (nouns @ vector)[columns]) / lengths,
            "mutual cosine": _COSINE_SCALE * mutual,
            "selection": (modifiers @ self._selections[True](nouns).T)[rows, columns],
            "pair count": np.log1p(counts),
            "is seen": counts > 0,
            "adjective count": log_counts(self.language.lexicon.counts[adjectives]),
            "head count": log_counts(self.language.lexicon.counts[heads]),
            "adjective is of the noun": np.array([share_stem(self.lemma(entry), noun) for entry in distinct])[rows],
            "term translations": np.array([terms.get(pair, 0) for pair in zip(adjectives, heads, strict=True)]),
        }

    def object(self, source: Source, adjective: Term, derivation: Derivation) -> Slot:
        """AN to N P N: the noun behind the adjective. Features of the adjective alone tell whether there is one."""
        pool, lexicon = self._pool(NOUN), self.language.lexicon
        stems = self.relatives.entries(derivation.stem) if derivation.stem != adjective.form else []
        base = stems[0] if stems and derivation.preposition else adjective.entry
        to_adjective, to_base, to_noun = (pool.dot(self._vector(e)) for e in (adjective.entry, base, source.noun.entry))
        rate_before, rate_after = self._usage.rate(np.array([adjective.entry]), ADJECTIVE_LINKS, as_head=False)
        features: Features = {
            "adjective cosine": _COSINE_SCALE * to_adjective,
            "base cosine": _COSINE_SCALE * to_base,
            "noun cosine": _COSINE_SCALE * to_noun,
            "is stem": np.isin(pool.entries, stems),
            "has affix": bool(derivation.preposition),
            "adjective count": float(log_counts(lexicon.counts[adjective.entry])),
            "adjective is graded": (adjective.entry, "more") in lexicon.graded,
            "modifies nouns": float(np.log(rate_before + rate_after)),
            # An adjective that stands for a noun stays on one side, has no degrees, and is not that noun itself.
            "precedes nouns": float(np.log(rate_before / (rate_before + rate_after) + _RARELY)),
            "translation is graded": self.relatives.graded_share(adjective.entry),
            "is the adjective": self._is_same_word(adjective, pool),
            "phrase is term": bool(self._as_term(source.noun, adjective)),
            "pair count": np.log1p(self._pair_counts(np.array([source.noun.entry]), pool.entries, _PREPOSITION_LINKS)),
            **self._frequency(pool),
            **self._kinship("base", derivation.stem, base, pool),
        }
        return _without(Slot(pool.entries, features), source.noun.entry)

    def preposition(self, head: int, object: int, derivation: Derivation) -> Slot:
        """AN to N P N: the grammar's prepositions, by number."""
        grammar = self.language.grammar
        names, links = np.array(grammar.prepositions), _PREPOSITION_LINKS

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(PREPOSITION[links], values)[: len(names)]

        return Slot(
            np.arange(len(names)),
            {
                "count": np.log1p(total(self._usage.link_counts[links])),
                "object rate": np.log(total(self._usage.rate(np.array([object]), links, as_head=False))),
                "head rate": np.log(total(self._usage.rate(np.array([head]), links, as_head=True))),
                "pair count": np.log1p(total(self._link_counts(head, object, links))),
                "affix": names == derivation.preposition,
                "hint": names == derivation.hint,
                "is genitive": names == grammar.genitive,
            },
        )

    def link_support(self, head: int, modifier: int, links: np.ndarray) -> np.ndarray:
        """How often the pair took each of `links`, plus one occurrence that is shared out by the modifier's habits."""
        rates = self._usage.rate(np.array([modifier]), links, as_head=False)
        return self._link_counts(head, modifier, links) + rates / rates.sum()

    def _as_term(self, noun: Term, adjective: Term) -> list[int]:
        """The entry of the whole phrase, if it has one."""
        words = (adjective.form, noun.form) if adjective.position < noun.position else (noun.form, adjective.form)
        return self.relatives.entries(" ".join(words))[:1]

    def _is_same_word(self, adjective: Term, pool: _Pool) -> np.ndarray:
        """Which nouns are the adjective in another role: `il giovane` is a young person, and not youth."""
        forms = set(self.language.lexicon.forms(adjective.entry)[:2]) - {""}
        return np.isin(pool.entries, [entry for form in forms for entry in self.relatives.entries(form.lower())])

    def _part_of(self, source: Source, pool: _Pool, leaf: int) -> Features:
        entry = source.noun.entry
        cosines, in_terms = pool.dot(self._vector(entry)), np.zeros(len(self.language.lexicon), np.float32)
        for pair, strength in self.relatives.synonymous_terms(entry).items():
            in_terms[pair[leaf]] = max(in_terms[pair[leaf]], strength)
        return {
            "cosine": _COSINE_SCALE * cosines,
            "squared cosine": _COSINE_SCALE * cosines.clip(0) ** 2,
            "rarer by": (log_counts(self.language.lexicon.counts[entry]) - pool.log_counts).clip(0),
            "term translations": in_terms[pool.entries],
            **self._frequency(pool),
            **self._kinship("noun", self.lemma(entry), entry, pool),
        }

    def _kinship(self, name: str, word: str, entry: int, pool: _Pool) -> Features:
        rows = [
            *self.relatives.by_stem(word).over(pool.entries),
            *self.relatives.by_translation(entry).over(pool.entries),
        ]
        kinds = (
            "stem",
            "contains it",
            "starts it",
            "linked translations",
            "listed translations",
            "attested translations",
        )
        return {f"{name} {kind}": row for kind, row in zip(kinds, rows, strict=True)}

    def _frequency(self, pool: _Pool) -> Features:
        return {"count": pool.log_counts, "squared count": (pool.log_counts - pool.log_counts.mean()) ** 2 / 4}

    def _pair_counts(self, heads: np.ndarray, modifiers: np.ndarray, links: np.ndarray = ADJECTIVE_LINKS) -> np.ndarray:
        seen = self._usage.seen(heads, modifiers)
        return (np.isin(seen.classes, self._usage.classes[links]) * seen.counts).sum(axis=0)

    def _link_counts(self, head: int, modifier: int, links: np.ndarray) -> np.ndarray:
        """Rare links share a class, whose count they divide by their frequency."""
        classes, totals = self._usage.classes, self._usage.link_counts + 1
        counts = self._usage.seen(np.array([head]), np.array([modifier])).with_class(slice(None), classes[links])
        return counts * totals[links] / np.bincount(classes, totals)[classes[links]]

    def _selects(self, entry: int, of_modifier: bool) -> np.ndarray:
        """The direction of the adjectives (or the nouns) that go with an entry."""
        return self._selections[of_modifier](self._vector(entry)[None])[0]

    def _vector(self, entry: int) -> np.ndarray:
        return self.language.vectors(np.array([entry]))[0]

    def _distinct_vectors(self, entries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The vectors of the distinct entries, and the row of each entry among them."""
        distinct, rows = np.unique(entries, return_inverse=True)
        return self.language.vectors(distinct), rows

    def lemma(self, entry: int) -> str:
        return next(filter(None, self.language.lexicon.forms(entry))).lower()

    def _find_pool(self, pos: int) -> _Pool:
        """The single words that have a vector."""
        lexicon, entries = self.language.lexicon, np.arange(len(PLACEHOLDERS), len(self._stored_vectors) - 1)
        entries = entries[(lexicon.pos[entries] == pos) & (lexicon.traits[entries] & IS_TERM == 0)]
        entries = entries[self.language.vector_rows[entries] == entries]
        return _Pool(entries, self._stored_vectors.take(entries, axis=0), log_counts(lexicon.counts[entries]))


def _without(slot: Slot, entry: int) -> Slot:
    kept = slot.entries != entry
    features = {name: value[kept] if isinstance(value, np.ndarray) else value for name, value in slot.features.items()}
    return Slot(slot.entries[kept], features)

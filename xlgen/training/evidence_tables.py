"""What each kind of evidence says of every pair of entries, for one direction, as sparse matrices."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy import sparse

from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.fields import FIELD_COUNT
from xlgen.training.aligned import alignment_matrix
from xlgen.training.bilingual import Bilingual
from xlgen.training.finder import Finder, term_parts
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.matrices import at, by_rows, tally
from xlgen.training.similarity import Similar

_OTHER_POS_WEIGHT = 0.2
_LEAST_TERM_PROBABILITY = 0.12
_ALIGNMENTS_PER_ATTESTATION = 8  # at a trust of 1
_NONE = np.empty(0, np.intp)


class _Table:
    """Weights of (source, target). A noun and an adjective that are spelled alike (animal) lend each other theirs."""

    def __init__(self, weights: sparse.csr_array, twins: sparse.csr_array, smoothing: float) -> None:
        self.weights, self.shared, self._smoothing = weights, sparse.csr_array(twins @ weights), smoothing

    @cached_property
    def probabilities(self) -> sparse.csr_array:
        return by_rows(self.shared, self._smoothing)

    @cached_property
    def probabilities_back(self) -> sparse.csr_array:
        return sparse.csr_array(by_rows(self.shared.T, self._smoothing).T)

    @property
    def totals(self) -> np.ndarray:
        return self.shared.sum(axis=1)


class EvidenceTables:
    """`sides` has the source first. `listed` is the probability by dictionaries and lists together."""

    def __init__(
        self,
        side: int,
        inventories: Inventories,
        bilingual: Bilingual,
        lists: ListEvidence | None,
        similar: Similar,
        without: Collection[str],
    ) -> None:
        self.way = slice(None, None, -1 if side else 1)  # takes a pair of things to source and target
        self.side, self.similar, self.senses = side, similar, bilingual.senses[side]
        self.offensive = lists.offensive[1 - side] if lists else np.empty(0, np.intp)
        self.lists = lists = None if "lists" in without else lists
        self.sides, self.in_text = inventories.sides[self.way], bilingual.aligned[self.way]
        self.clues = self.senses.clues[:, :0] if "clues" in without else self.senses.clues
        twins = _twins(self.sides[0])
        self.dictionary = _Table(bilingual.dictionaries[side], twins, 0.2)
        self.attested = _Table(self.attested_in(True), twins, 0.15)
        self.listed = sparse.csr_array(self.dictionary.probabilities + self.attested.probabilities)
        self._term_parts = term_parts(Finder(self.sides[1].lexemes))
        in_text = self.credit_terms(alignment_matrix(self.in_text, self.sides))
        self.aligned = _Table(in_text + bilingual.aligned_terms[side], twins, 1.5)
        self.list_aligned = _Table(self._aligned_in(True), twins, 1.0)
        self.by_field = [
            _Table(
                _ALIGNMENTS_PER_ATTESTATION * self.attested_in(lists.attested.fields == field)
                + self._aligned_in(lists.aligned_fields == field),
                twins,
                1.0,
            )
            for field in range(1, FIELD_COUNT)
            if lists
        ]

    def credit_terms(self, alignments: sparse.csr_array) -> sparse.csr_array:
        """A word aligns to one word only, so `username` goes to `utente`. The count belongs to `nome utente`."""
        is_noun = [sparse.diags_array((side.pos == NOUN).astype(np.float32)) for side in self.sides]
        is_term = sparse.diags_array(self.sides[1].is_term.astype(np.float32))
        terms = is_noun[0] @ (self.listed * (self.listed >= _LEAST_TERM_PROBABILITY)) @ is_noun[1] @ is_term
        implied = sparse.csr_array(terms @ self._term_parts @ is_noun[1])  # (sources, the nouns in their terms)
        implied = sparse.csr_array(implied - implied * (self.listed > 0))
        implied.eliminate_zeros()
        moved = alignments * (implied > 0)
        implied.data = 1 / implied.data
        rows, columns = terms.nonzero()
        shares = ((moved * implied)[rows] * self._term_parts[columns]).sum(axis=1) * at(terms, rows, columns)
        return sparse.csr_array(alignments - moved + tally(rows, columns, self.sides, shares))

    def attested_in(self, rows: np.ndarray | bool) -> sparse.csr_array:
        if self.lists is None:
            return tally(_NONE, _NONE, self.sides)
        sources, targets = self.lists.attested.entries[self.way]
        return tally(sources, targets, self.sides, self.lists.attested.weights[self.side] * rows)

    def _aligned_in(self, rows: np.ndarray | bool) -> sparse.csr_array:
        if self.lists is None:
            return tally(_NONE, _NONE, self.sides)
        return self.credit_terms(alignment_matrix(self.lists.aligned[self.way], self.sides, rows))


def _twins(inventory: Inventory) -> sparse.csr_array:
    by_lemma = defaultdict(list)
    for entry, lexeme in enumerate(inventory.lexemes):
        by_lemma[lexeme.lemma, lexeme.pos <= ADJ or lexeme.pos].append(entry)
    rows, columns = np.array([(a, b) for entries in by_lemma.values() for a in entries for b in entries]).T
    return tally(rows, columns, [inventory, inventory], np.where(rows == columns, 1, _OTHER_POS_WEIGHT))

"""Pooling the candidates that each kind of evidence proposes, for one direction."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy import sparse

from xlgen.formats.squeeze import squeeze
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.links import IS_BARE
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.features import SOURCE_FACTS, STEPS_PER_SIMILARITY, STEPS_PER_ZIPF, STORED
from xlgen.model.fields import FIELD_COUNT
from xlgen.model.word_facts import SITUATIONS
from xlgen.ragged import prune
from xlgen.training.aligned import alignment_matrix
from xlgen.training.bilingual import Bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.finder import Finder, term_parts
from xlgen.training.inventory import FEWEST_OCCURRENCES, Inventories, Inventory
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.matrices import at, by_rows, tally
from xlgen.training.shared_space import LemmaSpace
from xlgen.training.similarity import NEIGHBOURS, Similar, similarity_bytes

POOLED_EVIDENCE = ("links", "dictionary", "lists", "spelling", "vectors", "clues")
_MOST_PROPOSED = 14
_MOST_SPELLINGS, _MOST_IN_A_FIELD = 3, 4
_OTHER_POS_WEIGHT = 0.2
_SITUATION_SMOOTHING = 6
_STEM_PROBABILITY = 0.02
_FEWEST_ALIGNMENTS, _COGNATE_SIMILARITY, _LEAST_TERM_PROBABILITY = 1.4, 0.5, 0.12
_ALIGNMENTS_PER_ATTESTATION = 8  # at a trust of 1

Columns = dict[str, np.ndarray]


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


def pool_candidates(
    side: int,
    inventories: Inventories,
    bilingual: Bilingual,
    lists: ListEvidence | None,
    similar: Similar,
    space: LemmaSpace,
    hubness: Sequence[Sequence[np.ndarray]],
    without: Collection[str],
) -> Candidates:
    """`hubness` is by side and then by space."""
    pool = _Pool(side, inventories, bilingual, lists, similar, without)
    sources, targets = pool.sources, pool.targets
    columns = pool.aligned_columns() | pool.listed_columns() | pool.spelling_columns() | pool.number_columns()
    for index, (name, vectors) in enumerate({"corpus": space.corpus, "encoder": space.encoder}.items()):
        by_side = [vectors[side], vectors[1 - side]], [hubness[side][index], hubness[1 - side][index]]
        columns[f"{name}_similarity"] = similarity_bytes(sources, targets, *by_side)
    columns["target_zipf"] = STEPS_PER_ZIPF * pool.sides[1].zipfs[targets]
    return Candidates(
        sources=sources,
        targets=targets,
        evidence=_as_bytes(columns, STORED),
        field_evidence=pool.field_evidence(),
        source_facts=_as_bytes(pool.source_columns(columns), SOURCE_FACTS),
        target_alignment_counts=squeeze(pool.aligned.weights.sum(axis=0)),
        clues=pool.clues,
    )


class _Pool:
    """The pairs that anything proposes, in `sources` and `targets`, and their evidence as columns."""

    def __init__(
        self,
        side: int,
        inventories: Inventories,
        bilingual: Bilingual,
        lists: ListEvidence | None,
        similar: Similar,
        without: Collection[str],
    ) -> None:
        self._way = slice(None, None, -1 if side else 1)  # takes a pair of things to source and target
        self._side, self._similar, self._senses = side, similar, bilingual.senses[side]
        self._offensive = lists.offensive[1 - side] if lists else np.empty(0, np.intp)
        self._lists = lists = None if "lists" in without else lists
        self.sides, self._in_text = inventories.sides[self._way], bilingual.aligned[self._way]
        self.clues = self._senses.clues[:, :0] if "clues" in without else self._senses.clues
        twins = _twins(self.sides[0])
        self._dictionary = _Table(bilingual.dictionaries[side], twins, 0.2)
        self._attested = _Table(self._attested_in(True), twins, 0.15)
        self._listed = sparse.csr_array(self._dictionary.probabilities + self._attested.probabilities)
        self._term_parts = term_parts(Finder(self.sides[1].lexemes))
        in_text = self._credit_terms(alignment_matrix(self._in_text, self.sides))
        self.aligned = _Table(in_text + bilingual.aligned_terms[side], twins, 1.5)
        self._list_aligned = _Table(self._aligned_in(True), twins, 1.0)
        self._by_field = [
            _Table(
                _ALIGNMENTS_PER_ATTESTATION * self._attested_in(lists.attested.fields == field)
                + self._aligned_in(lists.aligned_fields == field),
                twins,
                1.0,
            )
            for field in range(1, FIELD_COUNT)
            if lists
        ]
        self.sources, self.targets = self._propose(without)

    def aligned_columns(self) -> Columns:
        overall = self._at(self.aligned.probabilities)
        columns = {
            "alignment_probability": _probability_bytes(overall),
            "alignment_probability_back": _probability_bytes(self._at(self.aligned.probabilities_back)),
            "alignment_count": squeeze(self._at(self.aligned.weights)),
            "list_alignment_probability": _probability_bytes(self._at(self._list_aligned.probabilities)),
            "list_alignment_count": squeeze(self._at(self._list_aligned.weights)),
        }
        situations = SITUATIONS[self._in_text[0].links]
        for situation in range(3):
            counts = self._credit_terms(alignment_matrix(self._in_text, self.sides, situations == situation))
            smoothed = self._at(counts) + _SITUATION_SMOOTHING * overall
            totals = counts.sum(axis=1)[self.sources] + _SITUATION_SMOOTHING
            columns[f"alignment_probability_{situation}"] = _probability_bytes(smoothed / totals)
        return columns

    def listed_columns(self) -> Columns:
        columns = {}
        for name, table in {"dictionary": self._dictionary, "attested": self._attested}.items():
            columns[f"{name}_probability"] = _probability_bytes(self._at(table.probabilities))
            columns[f"{name}_probability_back"] = _probability_bytes(self._at(table.probabilities_back))
            columns[f"{name}_weight"] = squeeze(30 * self._at(table.weights))
        columns["labelled_weight"] = columns["attesting_lists"] = np.zeros(len(self.sources))
        if self._lists:
            attested = self._lists.attested
            sources, targets, _ = np.unique(np.vstack([attested.entries[self._way], attested.files]), axis=1)
            columns["attesting_lists"] = squeeze(self._at(tally(sources, targets, self.sides)))
            columns["labelled_weight"] = squeeze(30 * self._at(self._attested_in(attested.is_labelled)))
        return columns

    def spelling_columns(self) -> Columns:
        respelled = [self._similar.likeliest_spellings[source] for source in self.sources]
        lemmas = [self.sides[1].lexemes[target].lemma.lower() for target in self.targets]
        return {
            "spelling_probability": _probability_bytes(self._at(self._similar.spelled)),
            "spelling_similarity": STEPS_PER_SIMILARITY
            * cpdist(respelled, lemmas, scorer=Levenshtein.normalized_similarity),
        }

    def number_columns(self) -> Columns:
        """How often the translation is plural, for a singular source and for a plural one; 0 says nothing."""
        columns = {}
        for plural in (0, 1):
            total, plurals = (self._number_counts(plural, only_plurals) for only_plurals in (False, True))
            columns[f"plural_share_{plural}"] = np.where(total > 1, 1 + 253 * (plurals + 2 * plural) / (total + 2), 0)
        # A term that has no singular translates into the number that the dictionary wrote.
        lacks_singular = np.array([not lexeme.forms[0] + lexeme.forms[2] for lexeme in self.sides[0].lexemes])
        is_plural_term = (lacks_singular & self.sides[0].is_term)[self.sources]
        columns["plural_share_1"][is_plural_term & (columns["plural_share_1"] == 0)] = 1
        return columns

    def field_evidence(self) -> np.ndarray:
        evidence = np.zeros((len(self.sources), FIELD_COUNT, 2), np.uint8)
        for field, table in enumerate(self._by_field, 1):
            evidence[:, field, 0] = _probability_bytes(self._at(table.probabilities))
            evidence[:, field, 1] = squeeze(self._at(table.shared))
        return evidence

    def source_columns(self, columns: Columns) -> Columns:
        def best(values: np.ndarray) -> np.ndarray:
            peaks = np.zeros(len(self.sides[0].lexemes))
            np.maximum.at(peaks, self.sources, values.astype(float))
            return peaks

        return {
            "source_zipf": squeeze(np.expm1(self.sides[0].zipfs)),
            "source_alignment_count": squeeze(self.aligned.totals),
            "source_dictionary_weight": squeeze(30 * self._dictionary.totals),
            "source_attested_weight": squeeze(30 * self._attested.totals),
            "source_list_alignment_count": squeeze(self._list_aligned.totals),
            "source_spelling_probability": best(columns["spelling_probability"]),
            "best_alignment_probability": best(columns["alignment_probability"]),
            "best_spelling_similarity": best(columns["spelling_similarity"]),
            "best_labelled_weight": best(columns["labelled_weight"]),
            "best_similarity": best((columns["corpus_similarity"].clip(0) + columns["encoder_similarity"].clip(0)) / 2),
        }

    def _propose(self, without: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        source, target = self.sides
        proposals = [
            ("links", self.aligned.probabilities, _MOST_PROPOSED),
            ("dictionary", self._dictionary.probabilities, _MOST_PROPOSED),
            ("lists", self._attested.probabilities, _MOST_PROPOSED),
            ("lists", self._list_aligned.probabilities, _MOST_PROPOSED),
            *(("lists", table.probabilities, _MOST_IN_A_FIELD) for table in self._by_field),
            ("spelling", self._similar.spelled, _MOST_SPELLINGS),
            ("vectors", self._similar.neighbours, NEIGHBOURS),
        ]
        keys = [_best_keys(matrix, most) for name, matrix, most in proposals if name not in without]
        keys.append(self.clues[0] * len(target.lexemes) + self.clues[1])
        sources, targets = np.divmod(np.unique(np.concatenate(keys)), len(target.lexemes))

        listed = self._listed
        is_listed = at(listed, sources, targets) > 0
        is_hyphenated = np.array(["-" in lexeme.lemma for lexeme in source.lexemes])
        may_change = (source.pos[sources] <= ADJ) & (target.pos[targets] <= ADJ) & ~is_hyphenated[sources]
        kept = (source.pos[sources] == target.pos[targets]) | may_change
        kept &= (np.minimum(sources, targets) >= len(PLACEHOLDERS)) & ~np.isin(targets, self._offensive)
        kept &= is_listed | self._is_credible(sources, targets)
        # An entry that is here only as another word's translation is left to be respelled like any unknown word.
        is_known = (source.counts >= FEWEST_OCCURRENCES) | (self._dictionary.totals > 0) | (source.zipfs > 3)
        kept &= ((source.is_readable & is_known) | (self._attested.totals > 0))[sources]

        # Alignments and vectors both take unclear for chiaro: what suits a word's stem better than it is ruled out.
        stems = np.arange(len(source.lexemes))
        stems[self._senses.opposites[0]] = self._senses.opposites[1]
        aligned = self.aligned.probabilities + self._list_aligned.probabilities
        suits_stem = at(aligned + listed, stems[sources], targets) > _STEM_PROBABILITY + at(aligned, sources, targets)
        kept &= (stems[sources] == sources) | ~suits_stem | is_listed
        return sources[kept], targets[kept]

    def _is_credible(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """For pairs that nothing lists. One alignment may be a slip, and one word of a term is seldom all of it."""
        source, target = self.sides
        alignments = at(self.aligned.shared + self._list_aligned.shared, sources, targets)
        is_similar = at(self._similar.spelled + self._similar.neighbours, sources, targets) > 0
        lemmas = (
            [side.lexemes[entry].lemma for entry in entries]
            for side, entries in zip(self.sides, (sources, targets), strict=True)
        )
        is_cognate = cpdist(*lemmas, scorer=Levenshtein.normalized_similarity) >= _COGNATE_SIMILARITY
        for_words = is_similar | is_cognate | (alignments >= _FEWEST_ALIGNMENTS)
        return np.where(
            source.is_term[sources], target.is_term[targets] & (alignments >= _FEWEST_ALIGNMENTS), for_words
        )

    def _credit_terms(self, alignments: sparse.csr_array) -> sparse.csr_array:
        """A word aligns to one word only, so `username` goes to `utente`. The count belongs to `nome utente`."""
        is_noun = [sparse.diags_array((side.pos == NOUN).astype(np.float32)) for side in self.sides]
        is_term = sparse.diags_array(self.sides[1].is_term.astype(np.float32))
        terms = is_noun[0] @ (self._listed * (self._listed >= _LEAST_TERM_PROBABILITY)) @ is_noun[1] @ is_term
        implied = sparse.csr_array(terms @ self._term_parts @ is_noun[1])  # (sources, the nouns in their terms)
        implied = sparse.csr_array(implied - implied * (self._listed > 0))
        implied.eliminate_zeros()
        moved = alignments * (implied > 0)
        implied.data = 1 / implied.data
        rows, columns = terms.nonzero()
        shares = ((moved * implied)[rows] * self._term_parts[columns]).sum(axis=1) * at(terms, rows, columns)
        return sparse.csr_array(alignments - moved + tally(rows, columns, self.sides, shares))

    def _number_counts(self, source_is_plural: int, only_plurals: bool) -> np.ndarray:
        counts = np.zeros(len(self.sources))
        for source, target in [self._in_text, *([self._lists.aligned[self._way]] if self._lists else [])]:
            chosen = (source.is_plural == source_is_plural) & (target.is_plural if only_plurals else target.is_noun)
            chosen &= ~IS_BARE[source.links]  # `screw` in `screw set` is singular in form only
            counts += self._at(alignment_matrix([source, target], self.sides, chosen))
        if self._lists:
            attested = self._lists.attested
            is_plural = attested.is_plural[self._way]
            weights = attested.number_weights * (is_plural[0] == source_is_plural) * (is_plural[1] | (not only_plurals))
            counts += self._at(
                tally(attested.entries[self._side], attested.entries[1 - self._side], self.sides, weights)
            )
        return counts

    def _attested_in(self, rows: np.ndarray | bool) -> sparse.csr_array:
        if self._lists is None:
            return tally(_NONE, _NONE, self.sides)
        sources, targets = self._lists.attested.entries[self._way]
        return tally(sources, targets, self.sides, self._lists.attested.weights[self._side] * rows)

    def _aligned_in(self, rows: np.ndarray | bool) -> sparse.csr_array:
        if self._lists is None:
            return tally(_NONE, _NONE, self.sides)
        return self._credit_terms(alignment_matrix(self._lists.aligned[self._way], self.sides, rows))

    def _at(self, matrix: sparse.csr_array) -> np.ndarray:
        return at(matrix, self.sources, self.targets)


def _probability_bytes(probabilities: np.ndarray) -> np.ndarray:
    return squeeze(1000 * probabilities)


def _as_bytes(columns: Columns, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([np.rint(columns[name]).clip(0, 255).astype(np.uint8) for name in names])


def _twins(inventory: Inventory) -> sparse.csr_array:
    by_lemma = defaultdict(list)
    for entry, lexeme in enumerate(inventory.lexemes):
        by_lemma[lexeme.lemma, lexeme.pos <= ADJ or lexeme.pos].append(entry)
    rows, columns = np.array([(a, b) for entries in by_lemma.values() for a in entries for b in entries]).T
    return tally(rows, columns, [inventory, inventory], np.where(rows == columns, 1, _OTHER_POS_WEIGHT))


def _best_keys(matrix: sparse.csr_array, most: int) -> np.ndarray:
    """The largest cells of each row, as row * width + column."""
    cells = sparse.coo_array(matrix)
    rows, columns, values = (array[cells.data > 0] for array in (*cells.coords, cells.data))
    kept = prune(np.log(values), rows, 6.0, most)
    return rows[kept].astype(np.int64) * matrix.shape[1] + columns[kept]


_NONE = np.empty(0, np.intp)

"""The candidates of one direction, with all the evidence for each as the bytes that a model keeps."""

from collections.abc import Collection, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy import sparse

from xlgen.formats.squeeze import squeeze
from xlgen.languages.links import IS_BARE
from xlgen.model.features import SOURCE_FACTS, STEPS_PER_SIMILARITY, STEPS_PER_ZIPF, STORED
from xlgen.model.fields import FIELD_COUNT
from xlgen.model.word_facts import SITUATIONS
from xlgen.training.aligned import alignment_matrix
from xlgen.training.bilingual import Bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.evidence_tables import EvidenceTables
from xlgen.training.inventory import Inventories
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.matrices import at, tally
from xlgen.training.proposing import propose_pairs
from xlgen.training.shared_space import LemmaSpace
from xlgen.training.similarity import Similar, similarity_bytes

POOLED_EVIDENCE = ("links", "dictionary", "lists", "spelling", "vectors", "clues")
_SITUATION_SMOOTHING = 6

Columns = dict[str, np.ndarray]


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
    tables = EvidenceTables(side, inventories, bilingual, lists, similar, without)
    sources, targets = propose_pairs(tables, without)
    pool = _Pool(tables, sources, targets)
    columns = pool.aligned_columns() | pool.listed_columns() | pool.spelling_columns() | pool.number_columns()
    for index, (name, vectors) in enumerate({"corpus": space.corpus, "encoder": space.encoder}.items()):
        by_side = [vectors[side], vectors[1 - side]], [hubness[side][index], hubness[1 - side][index]]
        columns[f"{name}_similarity"] = similarity_bytes(sources, targets, *by_side)
    columns["target_zipf"] = STEPS_PER_ZIPF * tables.sides[1].zipfs[targets]
    return Candidates(
        sources=sources,
        targets=targets,
        evidence=_as_bytes(columns, STORED),
        field_evidence=pool.field_evidence(),
        source_facts=_as_bytes(pool.source_columns(columns), SOURCE_FACTS),
        target_alignment_counts=squeeze(tables.aligned.weights.sum(axis=0)),
        clues=tables.clues,
    )


class _Pool:
    """The evidence for the pairs of `sources` and `targets`, as columns."""

    def __init__(self, tables: EvidenceTables, sources: np.ndarray, targets: np.ndarray) -> None:
        self._tables, self.sources, self.targets = tables, sources, targets

    def aligned_columns(self) -> Columns:
        tables = self._tables
        overall = self._at(tables.aligned.probabilities)
        columns = {
            "alignment_probability": _probability_bytes(overall),
            "alignment_probability_back": _probability_bytes(self._at(tables.aligned.probabilities_back)),
            "alignment_count": squeeze(self._at(tables.aligned.weights)),
            "list_alignment_probability": _probability_bytes(self._at(tables.list_aligned.probabilities)),
            "list_alignment_count": squeeze(self._at(tables.list_aligned.weights)),
        }
        situations = SITUATIONS[tables.in_text[0].links]
        for situation in range(3):
            counts = tables.credit_terms(alignment_matrix(tables.in_text, tables.sides, situations == situation))
            smoothed = self._at(counts) + _SITUATION_SMOOTHING * overall
            totals = counts.sum(axis=1)[self.sources] + _SITUATION_SMOOTHING
            columns[f"alignment_probability_{situation}"] = _probability_bytes(smoothed / totals)
        return columns

    def listed_columns(self) -> Columns:
        tables = self._tables
        columns = {}
        for name, table in {"dictionary": tables.dictionary, "attested": tables.attested}.items():
            columns[f"{name}_probability"] = _probability_bytes(self._at(table.probabilities))
            columns[f"{name}_probability_back"] = _probability_bytes(self._at(table.probabilities_back))
            columns[f"{name}_weight"] = squeeze(30 * self._at(table.weights))
        columns["labelled_weight"] = columns["attesting_lists"] = np.zeros(len(self.sources))
        if tables.lists:
            attested = tables.lists.attested
            sources, targets, _ = np.unique(np.vstack([attested.entries[tables.way], attested.files]), axis=1)
            columns["attesting_lists"] = squeeze(self._at(tally(sources, targets, tables.sides)))
            columns["labelled_weight"] = squeeze(30 * self._at(tables.attested_in(attested.is_labelled)))
        return columns

    def spelling_columns(self) -> Columns:
        tables = self._tables
        respelled = [tables.similar.likeliest_spellings[source] for source in self.sources]
        lemmas = [tables.sides[1].lexemes[target].lemma.lower() for target in self.targets]
        return {
            "spelling_probability": _probability_bytes(self._at(tables.similar.spelled)),
            "spelling_similarity": STEPS_PER_SIMILARITY
            * cpdist(respelled, lemmas, scorer=Levenshtein.normalized_similarity),
        }

    def number_columns(self) -> Columns:
        """How often the translation is plural, for a singular source and for a plural one; 0 says nothing."""
        tables = self._tables
        columns = {}
        for plural in (0, 1):
            total, plurals = (self._number_counts(plural, only_plurals) for only_plurals in (False, True))
            columns[f"plural_share_{plural}"] = np.where(total > 1, 1 + 253 * (plurals + 2 * plural) / (total + 2), 0)
        # A term that has no singular translates into the number that the dictionary wrote.
        lacks_singular = np.array([not lexeme.forms[0] + lexeme.forms[2] for lexeme in tables.sides[0].lexemes])
        is_plural_term = (lacks_singular & tables.sides[0].is_term)[self.sources]
        columns["plural_share_1"][is_plural_term & (columns["plural_share_1"] == 0)] = 1
        return columns

    def field_evidence(self) -> np.ndarray:
        evidence = np.zeros((len(self.sources), FIELD_COUNT, 2), np.uint8)
        for field, table in enumerate(self._tables.by_field, 1):
            evidence[:, field, 0] = _probability_bytes(self._at(table.probabilities))
            evidence[:, field, 1] = squeeze(self._at(table.shared))
        return evidence

    def source_columns(self, columns: Columns) -> Columns:
        tables = self._tables

        def best(values: np.ndarray) -> np.ndarray:
            peaks = np.zeros(len(tables.sides[0].lexemes))
            np.maximum.at(peaks, self.sources, values.astype(float))
            return peaks

        return {
            "source_zipf": squeeze(np.expm1(tables.sides[0].zipfs)),
            "source_alignment_count": squeeze(tables.aligned.totals),
            "source_dictionary_weight": squeeze(30 * tables.dictionary.totals),
            "source_attested_weight": squeeze(30 * tables.attested.totals),
            "source_list_alignment_count": squeeze(tables.list_aligned.totals),
            "source_spelling_probability": best(columns["spelling_probability"]),
            "best_alignment_probability": best(columns["alignment_probability"]),
            "best_spelling_similarity": best(columns["spelling_similarity"]),
            "best_labelled_weight": best(columns["labelled_weight"]),
            "best_similarity": best((columns["corpus_similarity"].clip(0) + columns["encoder_similarity"].clip(0)) / 2),
        }

    def _number_counts(self, source_is_plural: int, only_plurals: bool) -> np.ndarray:
        tables = self._tables
        counts = np.zeros(len(self.sources))
        for source, target in [
            tables.in_text,
            *([tables.lists.aligned[tables.way]] if tables.lists else []),
        ]:
            chosen = (source.is_plural == source_is_plural) & (target.is_plural if only_plurals else target.is_noun)
            chosen &= ~IS_BARE[source.links]  # `screw` in `screw set` is singular in form only
            counts += self._at(alignment_matrix([source, target], tables.sides, chosen))
        if tables.lists:
            attested = tables.lists.attested
            is_plural = attested.is_plural[tables.way]
            weights = attested.number_weights * (is_plural[0] == source_is_plural) * (is_plural[1] | (not only_plurals))
            counts += self._at(
                tally(
                    attested.entries[tables.side],
                    attested.entries[1 - tables.side],
                    tables.sides,
                    weights,
                )
            )
        return counts

    def _at(self, matrix: sparse.csr_array) -> np.ndarray:
        return at(matrix, self.sources, self.targets)


def _probability_bytes(probabilities: np.ndarray) -> np.ndarray:
    return squeeze(1000 * probabilities)


def _as_bytes(columns: Columns, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([np.rint(columns[name]).clip(0, 255).astype(np.uint8) for name in names])

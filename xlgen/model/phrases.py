"""The parts of a phrase model, over the arrays that `schema` lists."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from xlgen.composition.contextual import Composition
from xlgen.formats.squeeze import squeeze
from xlgen.formats.strings import StringMap
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexicon import Lexicon
from xlgen.languages.links import ADJECTIVE_AFTER, ROOT, precedes_head
from xlgen.model.candidate_table import AlignedPairs, CandidateTable, Clues
from xlgen.model.features import COLUMN, SOURCE_FACTS
from xlgen.model.link_tables import LinkTables
from xlgen.model.scorers import Scorers
from xlgen.model.usage import Usage
from xlgen.model.word_facts import WordFacts

if TYPE_CHECKING:
    from xlgen.languages.speller import Speller

KIND = "phrases"
BUNDLED = Path(__file__).parents[1] / "models" / "en-it"
VECTOR_SCALE = 254  # of the unit vectors in int8; a few components are clipped
_VECTOR_STEP = np.array(1 / VECTOR_SCALE, np.float32)
# An entry is translated if any of these facts reaches its byte.
_LEAST_SUPPORT = [
    (SOURCE_FACTS.index(name), least)
    for name, least in {
        "source_dictionary_weight": 1,
        "source_attested_weight": 1,
        "source_alignment_count": int(squeeze(3)),
        "source_list_alignment_count": int(squeeze(3)),
        "source_spelling_probability": int(squeeze(50)),
    }.items()
]


class Language:
    """`description` is the language's part of the manifest."""

    def __init__(self, arrays: Mapping[str, np.ndarray], code: str, description: Mapping[str, Any]) -> None:
        self._arrays, self.code = arrays, code
        self.tokens: int = description["tokens"]
        self.grammar = Grammar(description["grammar"])
        self.lexicon = Lexicon(arrays, code)
        self.stand_ins, self.vector_rows = arrays[f"{code}.stand_ins"], arrays[f"{code}.vector_rows"]
        self.usage = Usage(arrays, code, self.lexicon, self.stand_ins, self.tokens)
        self.adjectives_follow = bool(self.usage.link_counts[ADJECTIVE_AFTER] >= 1)
        self.precedes_head = precedes_head(self.grammar.compounds_precede)
        self.stored_vectors = arrays[f"{code}.vectors"]
        self.dimensions: int = self.stored_vectors.shape[1]

    @cached_property
    def list_usage(self) -> Usage:
        return Usage(self._arrays, f"{self.code}.lists", self.lexicon, self.stand_ins, self.tokens)

    @cached_property
    def field_rates(self) -> np.ndarray:
        return self._arrays[f"{self.code}.field_rates"]

    def has_vector(self, entries: np.ndarray) -> np.ndarray:
        return self.vector_rows.take(entries) < len(self.stored_vectors) - 1

    def vectors(self, entries: np.ndarray) -> np.ndarray:
        """Rows of the shared space. A term has its head's, a rare word its nearest common word's, or else zeros."""
        vectors = self.stored_vectors.take(self.vector_rows.take(entries), axis=0).astype(np.float32)
        vectors *= _VECTOR_STEP
        return vectors


class Direction:
    """All that `best` knows of translating from one language into the other. Each part opens when first used."""

    def __init__(self, arrays: Mapping[str, np.ndarray], manifest: Mapping[str, Any], source: str, target: str) -> None:
        self.arrays, self.manifest, self.name = arrays, manifest, f"{source}-{target}"
        self.source, self.target = (Language(arrays, code, manifest["languages"][code]) for code in (source, target))
        self.source_side = list(manifest["languages"]).index(source)  # as the composition numbers the languages
        self._translated: dict[int, Sequence[tuple[int, float]]] = {}

    def translations(self, entry: int) -> Sequence[tuple[int, float]]:
        """The candidates of one entry out of context, with their shares."""
        if entry not in self._translated:
            self._translated[entry] = self._translate(entry)
        return self._translated[entry]

    def _translate(self, entry: int) -> list[tuple[int, float]]:
        first, end = self.candidates.starts[entry : entry + 2].tolist()
        if end - first < 2:
            return [(target, 1.0) for target in self.candidates.targets[first:end].tolist()]
        rows = np.arange(first, end)
        targets, facts = self.candidates.targets[rows], self.candidates.evidence.take(rows)
        features = self.word_facts.features(np.array([entry]), np.array([ROOT]), np.zeros_like(rows), targets, facts)
        odds = np.exp(self.scorers.word_scorer(features.T)[:, 0])
        return list(zip(targets.tolist(), (odds / odds.sum()).tolist(), strict=True))

    def attested_number(self, entry: int, translation: int, is_plural: bool) -> bool | None:
        """Whether translators mostly wrote the plural of a candidate, for this number of its source, if known."""
        rows = np.arange(*self.candidates.starts[entry : entry + 2])
        facts = self.candidates.evidence.take(rows[self.candidates.targets[rows] == translation])
        share = int(facts[0, COLUMN["plural_share_0"] + is_plural])  # of 255
        return share > 127 if share else None

    def is_untranslated(self, entry: int) -> bool:
        """Whether its candidates are no more than neighbours in the vector space."""
        facts = self.source_facts.data
        return all(facts[entry, column] < least for column, least in _LEAST_SUPPORT)

    def candidate_facts(
        self, rows: np.ndarray, owners: np.ndarray, is_real: np.ndarray, targets: np.ndarray, field: int
    ) -> np.ndarray:
        """`CANDIDATE_FACTS` of the table's `rows`, whose entries are `targets`. Shape: (rows, facts).

        Rows with the same owner are the candidates of one word.
        """
        facts = self.candidates.evidence.take(rows)
        if field:
            self.candidates.field_facts(facts, rows, is_real, field)
            totals = np.zeros(owners.max(initial=0) + 1, np.uint8)
            np.maximum.at(totals, owners, facts[:, COLUMN["field_count"]])
            facts[:, COLUMN["field_total"]] = totals[owners]
            rates = self.target.field_rates[field]
            facts[:, COLUMN["field_rate"]] = rates.take(self.target.vector_rows[targets], mode="clip")
        return facts

    @property
    def candidate_counts(self) -> np.ndarray:
        return self.candidates.counts

    @cached_property
    def candidates(self) -> CandidateTable:
        return CandidateTable(self.arrays, self.name)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.arrays, self.name)

    @cached_property
    def registers(self) -> list[tuple[Usage, AlignedPairs]]:
        """How the target's words combine, and how pairs were translated: in all text, and in lists alone."""
        return [
            (self.target.usage, AlignedPairs.load(self.arrays, self.name)),
            (self.target.list_usage, AlignedPairs.load(self.arrays, f"{self.name}.lists")),
        ]

    @cached_property
    def source_facts(self) -> np.ndarray:
        return self._array("source_facts")

    @cached_property
    def word_facts(self) -> WordFacts:
        counts = self._array("target_alignment_counts")
        return WordFacts(self.source.lexicon, self.target.lexicon, self.source_facts, counts)

    @cached_property
    def link_tables(self) -> LinkTables:
        return LinkTables(
            self._array("proposed_links"),
            self._array("proposal_log_probabilities"),
            self._array("link_permissions"),
            self.source.precedes_head,
            self.target.precedes_head,
            self.target.lexicon,
            self.target.adjectives_follow,
        )

    @cached_property
    def list_link_rarities(self) -> np.ndarray:
        return self._array("lists.link_rarities")

    @cached_property
    def composition(self) -> Composition:
        return Composition.load(self.arrays)

    @cached_property
    def scorers(self) -> Scorers:
        return Scorers.load(self.arrays, self.name, self.manifest["features"])

    @cached_property
    def field_scorers(self) -> Scorers:
        return Scorers.load(self.arrays, f"{self.name}.field", self.manifest["features"])

    @cached_property
    def speller(self) -> "Speller":
        from xlgen.languages.speller import Speller

        return Speller(StringMap(self.arrays, f"{self.name}.speller"))

    @cached_property
    def formations(self) -> StringMap:
        return StringMap(self.arrays, f"{self.name}.formations")

    def _array(self, name: str) -> np.ndarray:
        return self.arrays[f"{self.name}.{name}"]

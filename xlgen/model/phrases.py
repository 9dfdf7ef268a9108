"""The parts of a phrase model, over its arrays."""

from collections.abc import Mapping
from functools import cached_property, reduce
from pathlib import Path
from typing import Any

import numpy as np

from xlgen.composition.contextual import Composition
from xlgen.composition.network import Network
from xlgen.formats.squeeze import starts_of
from xlgen.formats.strings import StringMap
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexicon import Lexicon
from xlgen.languages.links import ADJECTIVE_AFTER, ROOT, precedes_head
from xlgen.languages.speller import Speller
from xlgen.model.link_tables import LinkTables
from xlgen.model.usage import Usage
from xlgen.model.word_facts import WordFacts

KIND = "phrases"
BUNDLED = Path(__file__).parents[1] / "models" / "en-it"
VECTOR_SCALE = 254  # of the unit vectors in int8; a few components are clipped
_VECTOR_STEP = np.array(1 / VECTOR_SCALE, np.float32)


class Language:
    """`description` is the language's part of the manifest."""

    def __init__(self, arrays: Mapping[str, np.ndarray], code: str, description: Mapping[str, Any]) -> None:
        self.code = code
        self.tokens: int = description["tokens"]
        self.grammar = Grammar(description["grammar"])
        self.lexicon = Lexicon(arrays, code)
        self.usage = Usage(arrays, code, self.lexicon, self.tokens)
        self.adjectives_follow = bool(self.usage.link_counts[ADJECTIVE_AFTER] >= 1)
        self.precedes_head = precedes_head(self.grammar.compounds_precede)
        self._vectors = arrays[f"{code}.vectors"]
        self._has_vector: np.ndarray = reduce(np.logical_or, self._vectors.T[:4] != 0)
        self.dimensions: int = self._vectors.shape[1]

    def has_vector(self, entries: np.ndarray) -> np.ndarray:
        return self._has_vector.take(entries, mode="clip")

    def vectors(self, entries: np.ndarray) -> np.ndarray:
        """Rows of the shared space. The last row is zero, and serves the rare words."""
        return self._vectors.take(entries, axis=0, mode="clip") * _VECTOR_STEP


class Direction:
    """All that `best` knows of translating from one language into the other."""

    def __init__(self, arrays: Mapping[str, np.ndarray], manifest: Mapping[str, Any], source: str, target: str) -> None:
        self.arrays, self.name = arrays, f"{source}-{target}"
        self.source, self.target = (Language(arrays, code, manifest["languages"][code]) for code in (source, target))
        self.composition = Composition(arrays)
        self._loaded: dict[str, np.ndarray] = {}

    def __getitem__(self, key: str) -> np.ndarray:
        if key not in self._loaded:
            self._loaded[key] = self.arrays[f"{self.name}.{key}"]
        return self._loaded[key]

    def translations(self, entry: int) -> list[tuple[int, float]]:
        """The candidates of one entry out of context, with their shares."""
        rows = slice(*self.option_starts[entry : entry + 2])
        targets, evidence = self["option_entries"][None, rows], self["option_evidence"][None, rows]
        if not targets.size:
            return []
        odds = np.exp(
            self.word_scorer(self.word_facts.features(np.array([entry]), np.array([ROOT]), targets, evidence)[0])
        )
        return list(zip(targets[0].tolist(), (odds[:, 0] / odds.sum()).tolist(), strict=True))

    @cached_property
    def option_starts(self) -> np.ndarray:
        return starts_of(self["option_sizes"])

    @cached_property
    def clue_starts(self) -> np.ndarray:
        return starts_of(self["clue_sizes"])

    @cached_property
    def word_facts(self) -> WordFacts:
        return WordFacts(self.source.lexicon, self.target.lexicon, self["source_facts"], self["target_link_counts"])

    @cached_property
    def link_tables(self) -> LinkTables:
        proposals = self["proposal_links"], self["proposal_chances"]
        return LinkTables(
            *proposals,
            self.source.precedes_head,
            self.target.precedes_head,
            self.target.lexicon,
            self.target.adjectives_follow,
        )

    @cached_property
    def word_scorer(self) -> Network:
        return Network.load(self.arrays, f"{self.name}.word_scorer")

    @cached_property
    def link_scorer(self) -> Network:
        return Network.load(self.arrays, f"{self.name}.link_scorer")

    @cached_property
    def calibrator(self) -> Network:
        return Network.load(self.arrays, f"{self.name}.calibrator")

    @cached_property
    def speller(self) -> Speller:
        return Speller(StringMap(self.arrays, f"{self.name}.speller"))

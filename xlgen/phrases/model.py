"""The parts of a phrase model, over its arrays."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from xlgen.composition.contextual import ByRole
from xlgen.composition.network import Network
from xlgen.formats.strings import StringMap
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexicon import Lexicon
from xlgen.languages.links import ADJECTIVE_AFTER, precedes_head
from xlgen.languages.speller import Speller
from xlgen.phrases.usage import Usage
from xlgen.spaces.neighbours import is_nonzero

KIND = "phrases"
BUNDLED = Path(__file__).parents[1] / "models" / "en-it"
VECTOR_SCALE = 254  # of the unit vectors in int8; a few components are clipped


class Language:
    """`description` is the language's part of the manifest."""

    def __init__(self, arrays: Mapping[str, np.ndarray], code: str, description: Mapping[str, Any]) -> None:
        self.code = code
        self.tokens: int = description["tokens"]
        self.grammar = Grammar(description["grammar"])
        self.lexicon = Lexicon(arrays, code)
        self.usage = Usage(arrays, code, self.lexicon)
        self.adjectives_follow = bool(self.usage.link_counts[ADJECTIVE_AFTER] >= 1)
        self.precedes_head = precedes_head(self.grammar.compounds_precede)
        self._vectors = arrays[f"{code}.vectors"]
        self.dimensions: int = self._vectors.shape[1]

    def has_vector(self, entries: np.ndarray) -> np.ndarray:
        return is_nonzero(self._vectors[np.minimum(entries, len(self._vectors) - 1), :4])

    def vectors(self, entries: np.ndarray) -> np.ndarray:
        """Rows of the shared space. The last row is zero, and serves the rare words."""
        return self._vectors.take(entries, axis=0, mode="clip") * np.float32(1 / VECTOR_SCALE)


class Direction:
    """All that `best` knows of translating from one language into the other."""

    def __init__(self, arrays: Mapping[str, np.ndarray], manifest: Mapping[str, Any], source: str, target: str) -> None:
        self.arrays, self.name = arrays, f"{source}-{target}"
        self.source, self.target = (Language(arrays, code, manifest["languages"][code]) for code in (source, target))
        self.selection, self.shift = ByRole(arrays, "selection"), ByRole(arrays, "shift")
        self._loaded: dict[str, np.ndarray] = {}

    def __getitem__(self, key: str) -> np.ndarray:
        if key not in self._loaded:
            self._loaded[key] = self.arrays[f"{self.name}.{key}"]
        return self._loaded[key]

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

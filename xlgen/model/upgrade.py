"""Older formats, read as the present one. Nothing is written: each changed array is made when it is first asked for.

Format 2 differs from format 1 in phrase models only. It renames arrays and features, hashes pairs, compresses, and adds
what term lists teach, which an older model has none of. Its composition takes the place of the shift and selection
networks of format 1, which changed no measure; the paraphraser still uses two of the latter.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from xlgen.composition.contextual import Composition
from xlgen.composition.network import Network
from xlgen.formats.blocks import PackedRows
from xlgen.formats.strings import PackedStrings, StringMap, StringTable
from xlgen.languages.grammar import Grammar
from xlgen.languages.links import LINKS
from xlgen.languages.prepositions import link_permissions
from xlgen.model.features import FEATURE_NAMES, SOURCE_FACTS
from xlgen.model.fields import FIELD_COUNT, USUAL_RATE
from xlgen.model.scorers import Scorers
from xlgen.model.usage import LAST_KEY, LINK_CLASSES, pair_keys
from xlgen.spaces.neighbours import is_nonzero

Arrays = Mapping[str, np.ndarray]
Makers = dict[str, Callable[[], np.ndarray]]

_RENAMED_ARRAYS = {
    "option_sizes": "candidate_counts",
    "option_entries": "candidate_entries",
    "target_link_counts": "target_alignment_counts",
    "proposal_links": "proposed_links",
    "proposal_chances": "proposal_log_probabilities",
}
_REPLACED_ARRAYS = (
    "option_evidence",
    "clue_sizes",
    "phrase_link_keys",
    "phrase_link_facts",
    "term_heads",
    "spellings.text",
    "forms.text",
)
_BLOCKS = ("blocks", "starts")
_RENAMED_WORDS = {
    "chance": "probability",
    "likeness": "similarity",
    "phrase_link": "pair_alignment",
    "is_linked": "is_aligned",
}


def upgrade(manifest: dict[str, Any], saved: Arrays) -> tuple[dict[str, Any], Makers]:
    """The manifest of a format 1 phrase model as it would be today, and how to make each of its arrays."""
    makers: Makers = {
        _renamed_array(name): partial(saved.__getitem__, name) for name in saved if not _is_replaced(name)
    }
    codes = list(manifest["languages"])
    for source, target in (codes, codes[::-1]):
        grammars = [Grammar(manifest["languages"][code]["grammar"]) for code in (source, target)]
        makers |= _prefixed(source, _language(saved, source))
        makers |= _prefixed(f"{source}-{target}", _direction(saved, f"{source}-{target}"))
        makers[f"{source}-{target}.link_permissions"] = partial(link_permissions, (source, target), grammars)
    dimensions = saved[f"{codes[0]}.vectors"].shape[1]
    makers |= _ready(Composition.zeros(dimensions, 0, LINKS, FIELD_COUNT).pack())
    features = {
        scorer: [_renamed_feature(scorer, name) for name in names] for scorer, names in manifest["features"].items()
    }
    return manifest | {"features": features | {"word_calibrator": FEATURE_NAMES["word_calibrator"]}}, makers


def _language(saved: Arrays, code: str) -> Makers:
    def stand_ins() -> np.ndarray:
        heads = saved[f"{code}.term_heads"]
        return np.where(heads, heads, np.arange(len(heads), dtype=np.uint32))

    def strings(name: str) -> Arrays:
        return PackedStrings.pack(StringTable(saved, f"{code}.{name}"), name)

    def vector_rows() -> np.ndarray:
        vectors = saved[f"{code}.vectors"]
        rows = np.minimum(np.arange(len(saved[f"{code}.pos"])), len(vectors) - 1)
        return np.where(is_nonzero(vectors)[rows], rows, len(vectors) - 1).astype(np.uint32)

    pairs = cache(lambda: _rehashed(saved[f"{code}.pair_keys"][:-1], saved[f"{code}.pair_facts"][:-1]))
    no_lists: Arrays = {
        "lists.pair_keys": np.array([LAST_KEY], np.uint32),
        "lists.pair_facts": np.zeros(1, np.uint8),
        "lists.rarities": np.zeros((2, 1, LINK_CLASSES), np.uint8),
        "field_rates": np.full((FIELD_COUNT, 1), USUAL_RATE, np.uint8),
    }
    return _ready(no_lists) | {
        **_together("spellings", (*_BLOCKS, "heads"), strings),
        **_together("forms", (*_BLOCKS, "heads"), strings),
        "stand_ins": stand_ins,
        "vector_rows": vector_rows,
        "pair_keys": lambda: np.append(pairs()[0], np.uint32(LAST_KEY)),
        "pair_facts": lambda: np.append(pairs()[1], np.uint8(0)),
        "lists.links": lambda: saved[f"{code}.links"],
    }


def _direction(saved: Arrays, name: str) -> Makers:
    def source_facts() -> np.ndarray:
        found = saved[f"{name}.source_facts"]
        return np.pad(found, ((0, 0), (0, len(SOURCE_FACTS) - found.shape[1])))

    def clue_words() -> np.ndarray:
        sizes = saved[f"{name}.clue_sizes"]
        return np.arange(len(sizes), dtype=np.uint32).repeat(sizes)

    pairs = cache(lambda: _rehashed(saved[f"{name}.phrase_link_keys"], saved[f"{name}.phrase_link_facts"]))
    unfitted = Scorers.unfitted().word_calibrator
    no_lists: Arrays = {
        "field_keys": np.array([LAST_KEY], np.uint32),
        "field_evidence": np.zeros((1, 2), np.uint8),
        "lists.aligned_pair_keys": np.empty(0, np.uint32),
        "lists.aligned_pair_facts": np.empty((0, 2), np.uint8),
        "lists.link_rarities": np.zeros((FIELD_COUNT, LINKS, LINKS), np.uint8),
        **StringMap.pack({}, "formations"),
        **unfitted.pack("word_calibrator"),
        **unfitted.pack("field.word_calibrator"),
    }
    field_scorers: Makers = {
        f"field.{scorer}.{part}": partial(saved.__getitem__, f"{name}.{scorer}.{part}")
        for scorer in ("word_scorer", "link_scorer", "calibrator")
        for part in Network._fields
    }
    return (_ready(no_lists) | field_scorers) | {
        **_together("candidate_evidence", _BLOCKS, lambda to: PackedRows.pack(saved[f"{name}.option_evidence"], to)),
        "source_facts": source_facts,
        "clue_words": clue_words,
        "aligned_pair_keys": lambda: pairs()[0],
        "aligned_pair_facts": lambda: pairs()[1],
    }


def _rehashed(keys: np.ndarray, facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A key of format 1 is the head's entry and then the modifier's, in 16 bits each."""
    hashes = pair_keys(keys >> 16, keys & 0xFFFF)
    order = np.sort(hashes.astype(np.uint64) << 32 | np.arange(len(keys), dtype=np.uint64)).astype(np.uint32)
    return hashes[order], facts[order]


def _is_replaced(name: str) -> bool:
    is_for_nouns = name.startswith(("selection.noun.", "selection.head-of-noun."))
    return name.startswith("shift.") or is_for_nouns or name.endswith(_REPLACED_ARRAYS)


def _renamed_array(name: str) -> str:
    owner, _, part = name.rpartition(".")
    return f"{owner}.{_RENAMED_ARRAYS.get(part, part)}"


def _renamed_feature(scorer: str, name: str) -> str:
    for old, new in _RENAMED_WORDS.items():
        name = name.replace(old, new)
    return name.replace("link", "alignment") if scorer == "word_scorer" else name


def _together(name: str, parts: Sequence[str], pack: Callable[[str], Arrays]) -> Makers:
    """Arrays that one call makes."""
    packed = cache(partial(pack, name))

    def take(key: str) -> np.ndarray:
        return packed()[key]

    return {f"{name}.{part}": partial(take, f"{name}.{part}") for part in parts}


def _prefixed(prefix: str, makers: Makers) -> Makers:
    return {f"{prefix}.{name}": make for name, make in makers.items()}


def _ready(arrays: Arrays) -> Makers:
    return {name: array.view for name, array in arrays.items()}

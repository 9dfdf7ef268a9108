"""Every array of a phrase model: its name, type, shape and meaning.

In a name, LANG is a language's code and PAIR a direction, such as `en-it`. A dimension is a number, or a name whose
size must be the same wherever it stands under the same LANG or PAIR. `narrow` is the smallest unsigned type that fits.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlgen.languages.links import LINKS
from xlgen.model.features import SOURCE_FACTS
from xlgen.model.fields import FIELD_COUNT


class Array(NamedTuple):
    name: str
    type: str
    shape: tuple[int | str, ...]
    meaning: str


def _strings(name: str, meaning: str) -> list[Array]:
    return [Array(f"{name}.text", "uint8", ("",), meaning)]


def _blocks(name: str, meaning: str) -> list[Array]:
    starts = Array(f"{name}.starts", "uint32", ("",), "where each block starts")
    return [Array(f"{name}.blocks", "uint8", ("",), f"{meaning}, in compressed blocks"), starts]


def _packed_strings(name: str, meaning: str) -> list[Array]:
    return [*_blocks(name, meaning), Array(f"{name}.heads", "uint8", ("",), "the first string of each later block")]


def _string_map(name: str, meaning: str) -> list[Array]:
    return [*_strings(f"{name}.keys", f"{meaning}: the keys"), *_strings(f"{name}.values", f"{meaning}: JSON values")]


def _network(name: str, type_: str, meaning: str) -> list[Array]:
    shapes = {"linear": ("", ""), "hidden": ("", ""), "hidden_bias": ("",), "output": ("", ""), "output_bias": ("",)}
    return [Array(f"{name}.{part}", type_, shape, meaning) for part, shape in shapes.items()]


def _usage(name: str, text: str) -> list[Array]:
    pairs = f"pairs in {text}"
    return [
        Array(f"{name}.links", "float32", (3, LINKS), f"each link's class, its share of that, and its count in {text}"),
        Array(f"{name}.rarities", "uint8", (2, "", ""), "-log of how often a modifier, or a head, takes each class"),
        Array(f"{name}.pair_keys", "uint32", (pairs,), f"hashes of a head and a modifier seen in {text}, in order"),
        Array(f"{name}.pair_facts", "uint8", (pairs,), "the pair's link class and rough count"),
    ]


def _aligned_pairs(name: str, text: str) -> list[Array]:
    pairs = f"pairs in {text}"
    return [
        Array(
            f"{name}.aligned_pair_keys", "uint32", (pairs,), f"hashes of source pairs translated in {text}, in order"
        ),
        Array(f"{name}.aligned_pair_facts", "uint8", (pairs, 2), "the two candidates' slots; the link class and count"),
    ]


_LANGUAGE = [
    Array("LANG.pos", "uint8", ("entries",), "each entry's part of speech"),
    Array("LANG.cells", "uint8", ("entries",), "the genders and numbers that it has a form for, as bits"),
    Array("LANG.traits", "uint8", ("entries",), "whether it is a term, and whether no lexicon lists it, as bits"),
    Array("LANG.counts", "uint8", ("entries",), "its occurrences, squeezed"),
    Array("LANG.plural_shares", "uint8", ("entries",), "how many of 255 of them are plural"),
    Array("LANG.stand_ins", "narrow", ("entries",), "the entry whose habits it has: a term's head, or itself"),
    Array("LANG.vector_rows", "narrow", ("entries",), "its row of `vectors`"),
    Array(
        "LANG.vectors", "int8", ("vectors", ""), "the commonest entries in the shared space, and a last row of zeros"
    ),
    Array("LANG.field_rates", "uint8", (FIELD_COUNT, ""), "how much more each field uses each vector's word"),
    Array(
        "LANG.graded", "uint32", ("", 3), "a plain adjective, a degree, and the entry that is both: big, more, bigger"
    ),
    Array("LANG.sense_sizes", "narrow", ("spellings",), "how many senses each spelling has"),
    Array("LANG.verb_counts", "uint8", ("spellings",), "how often it is a verb, squeezed"),
    Array("LANG.sense_keys", "uint32", ("senses",), "a sense's entry, degree and cells"),
    Array("LANG.sense_counts", "uint8", ("senses",), "ten times its occurrences, squeezed"),
    Array("LANG.words.checksums", "uint32", ("words",), "every word that is known to exist, in order"),
    Array("LANG.words.facts", "uint8", ("words",), "its Zipf frequency and its kind"),
    *_packed_strings("LANG.spellings", "each way to type an entry, in order"),
    *_packed_strings("LANG.forms", "each entry's stem and endings"),
    *_string_map("LANG.endings", "the paradigms of words by their last letters"),
    *_usage("LANG", "all text"),
    *_usage("LANG.lists", "lists"),
]
_DIRECTION = [
    Array("PAIR.candidate_counts", "narrow", ("sources",), "how many candidates each source entry has"),
    Array("PAIR.source_facts", "uint8", ("sources", len(SOURCE_FACTS)), "`SOURCE_FACTS`"),
    Array("PAIR.candidate_entries", "narrow", ("candidates",), "each candidate's target entry"),
    *_blocks("PAIR.candidate_evidence", "each candidate's `STORED` bytes"),
    Array("PAIR.target_alignment_counts", "uint8", ("",), "how often each target entry was aligned, squeezed"),
    Array("PAIR.field_keys", "uint32", ("in fields",), "a candidate's row and a field that has it, in order"),
    Array("PAIR.field_evidence", "uint8", ("in fields", 2), "its probability and count in that field"),
    Array("PAIR.clue_words", "uint32", ("clues",), "a source entry that has clues, in order"),
    Array("PAIR.clue_slots", "uint8", ("clues",), "the candidate that the clue calls for"),
    Array("PAIR.clue_entries", "narrow", ("clues",), "the clue word"),
    Array("PAIR.proposed_links", "uint8", (2 * LINKS, "proposals"), "by source link, for a noun and for an adjective"),
    Array("PAIR.proposal_log_probabilities", "float32", (2 * LINKS, "proposals"), "of those links"),
    Array("PAIR.link_permissions", "uint8", (LINKS, LINKS), "whether a target link keeps a source link's meaning"),
    Array("PAIR.lists.link_rarities", "uint8", (FIELD_COUNT, LINKS, LINKS), "-log p(target link | source link, field)"),
    *_aligned_pairs("PAIR", "parallel text"),
    *_aligned_pairs("PAIR.lists", "lists"),
    *_string_map("PAIR.speller", "what each letter becomes in its context"),
    *_string_map("PAIR.formations", "the translations of prefixes, and how regular endings are"),
    *(
        array
        for prefix in ("PAIR", "PAIR.field")
        for scorer in ("word_scorer", "link_scorer", "calibrator", "word_calibrator")
        for array in _network(f"{prefix}.{scorer}", "float32", "weights for the features that the manifest names")
    ),
]
_SHARED = [
    Array("composition.head", "float32", ("dimensions", "width"), "a head's part in a phrase's vector"),
    Array("composition.modifier", "float32", ("dimensions", "width"), "a modifier's"),
    Array("composition.links", "float32", (2, LINKS + 1, "width"), "its link's, by language"),
    Array("composition.fields", "float32", (FIELD_COUNT, "width"), "its field's"),
    Array("composition.senses", "float32", ("width", ""), "from a phrase to the directions of its words' translations"),
    Array("composition.link_scores", "float32", (2, "width", LINKS), "from a phrase to each link, by language"),
    *_network("selection.adjective", "float16", "from a noun to the direction of its adjectives, for paraphrase"),
    *_network("selection.head-of-adjective", "float16", "from an adjective to the direction of its nouns"),
]
ARRAYS = [*_LANGUAGE, *_DIRECTION, *_SHARED]
# Parts that a model may lack, or whose arrays depend on its text, with the module that describes each.
OPTIONAL = {
    r"(\w+\.)?paper\..+|[AP]N\.\w+": "xlgen.model.forms",
    r"\w+\.own\..+": "xlgen.paraphrase.model_spaces",
    r"labels\..+": "xlgen.constructions",
}


def find_faults(arrays: Mapping[str, np.ndarray], codes: Sequence[str]) -> Iterator[str]:
    """Each way in which `arrays` differ from the schema."""
    owners = {"LANG": codes, "PAIR": ["-".join(codes), "-".join(codes[::-1])]}
    sizes: dict[tuple[str, str], int] = {}
    expected = set()
    for array in ARRAYS:
        first, _, rest = array.name.partition(".")
        for owner in owners.get(first, [first]):
            expected.add(name := f"{owner}.{rest}")
            if name not in arrays:
                yield f"{name} is missing"
                continue
            found = arrays[name]
            if not (found.dtype.kind == "u" if array.type == "narrow" else found.dtype == array.type):
                yield f"{name} is {found.dtype}, not {array.type}"
            wanted = tuple(
                size
                if dimension == ""
                else sizes.setdefault((owner, dimension), size)
                if isinstance(dimension, str)
                else dimension
                for dimension, size in zip(array.shape, found.shape, strict=False)
            )
            if found.ndim != len(array.shape) or found.shape != wanted:
                yield f"{name} has the shape {found.shape}, not {array.shape}"
    for name in sorted(set(arrays) - expected):
        if not any(re.fullmatch(pattern, name) for pattern in OPTIONAL):
            yield f"{name} is not in the schema"

"""The rows of all term lists and memories, cleaned, in running-text letter case, each with its source."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xlgen.formats.accelerators import without_accelerator
from xlgen.formats.dictionary import read_dictionary_rows
from xlgen.languages.placeholders import PLACEHOLDER
from xlgen.languages.tags import ADJ, ADV, NOUN, PROPN, VERB
from xlgen.model.fields import field_number

# A translator's list of terms; a dictionary of words and their glosses; terms by a language model; whole segments.
TERMS, DICTIONARY, LABELLED, MEMORY = KINDS = ("terms", "dictionary", "labelled", "memory")
_PARTS_OF_SPEECH = {
    "noun": NOUN, "adj": ADJ, "adjective": ADJ, "verb": VERB, "adv": ADV, "adverb": ADV, "interjection": ADV,
    "name": PROPN, "propn": PROPN,
}  # fmt: skip
_LONGEST_ROW = 300  # characters
# What a dictionary's notes may say of a sense.
_OFFENSIVE = re.compile(r"\b(vulgar|offensive|derogatory|pejorative|slur|obscene)\b", re.IGNORECASE)
_UNWANTED = re.compile(r"\b(obsolete|archaic|dated|slang|dialectal|regional|given name|surname|feminine)\b")
_NOTED_FIELDS = {
    "medicine": "medicine|pathology|anatomy|surgery|pharmacology|dentistry|physiology|disease|psychiatry",
    "software": "computing|software|internet|programming",
    "food": "cooking|cuisine|food",
    "law": "law|legal",
    "finance": "finance|economics|banking|accounting",
    "engineering": "engineering|mechanics|electronics|automotive|metallurgy",
}
_FIELD_NOTE = re.compile("|".join(rf"\b(?P<{field}>{notes})\b" for field, notes in _NOTED_FIELDS.items()))
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][a-zß-ÿ]*\b(?![A-Z\d])")


class ListFile(NamedTuple):
    """One source. The files of a `group` were named together, and hold out `held_out` rows between them."""

    name: str
    path: Path
    kind: str
    field: str | None
    group: int
    held_out: int


class Row(NamedTuple):
    texts: tuple[str, str]
    file: int
    field: int
    pos: int | None


@dataclass
class Rows:
    """`offensive` has, by side, the words that are offensive in most of their senses."""

    files: Sequence[ListFile]
    rows: list[Row]
    offensive: tuple[set[str], set[str]]

    @cached_property
    def fields(self) -> np.ndarray:
        return np.array([row.field for row in self.rows], np.uint8)

    def of_kind(self, *kinds: str) -> np.ndarray:
        """A mask over the rows."""
        return np.array([self.files[row.file].kind in kinds for row in self.rows], np.bool_)


def read_rows(files: Sequence[ListFile], codes: tuple[str, str]) -> Rows:
    offensive_senses: list[Counter[str]] = [Counter(), Counter()]
    by_file = [list(dict.fromkeys(_read(file, number, codes, offensive_senses))) for number, file in enumerate(files)]
    rows = [row for rows in _in_running_case(files, by_file) for row in rows]
    offensive = [_mostly_offensive(flagged, side, files, rows) for side, flagged in enumerate(offensive_senses)]
    return Rows(files, rows, (offensive[0], offensive[1]))


def _mostly_offensive(flagged: Counter[str], side: int, files: Sequence[ListFile], rows: Sequence[Row]) -> set[str]:
    """A word of any term list is a plain one, even if it also glosses an insult."""
    senses = Counter(row.texts[side].lower() for row in rows if files[row.file].kind == DICTIONARY)
    plain = {word for row in rows if files[row.file].kind in (TERMS, LABELLED) for word in row.texts[side].split()}
    return {word for word, count in flagged.items() if count >= senses[word] and word not in plain}


def _read(file: ListFile, number: int, codes: tuple[str, str], offensive: list[Counter[str]]) -> Iterator[Row]:
    for source, target, *rest in read_dictionary_rows(file.path, languages=codes):
        pos = _PARTS_OF_SPEECH.get(rest[0].lower()) if rest else None
        note, field = " ".join(rest[1:]), file.field
        if max(len(source), len(target)) > _LONGEST_ROW or (file.kind != MEMORY and _UNWANTED.search(note)):
            continue
        if file.kind == DICTIONARY:
            if _OFFENSIVE.search(note):
                offensive[0][source.lower()] += 1
                offensive[1][target.lower()] += 1
                continue
            if rest and rest[0].isalpha() and pos is None:  # a pronoun, a proverb or the like
                continue
            field = found.lastgroup if (found := _FIELD_NOTE.search(note)) else field
        if file.kind == MEMORY:
            source, target = _prose(source, codes[0]), _prose(target, codes[1])
        texts = " ".join(source.replace("’", "'").split()), " ".join(target.replace("’", "'").split())
        # A segment that was left as it stood says nothing of its words.
        if all(texts) and not (file.kind == MEMORY and texts[0] == texts[1] and " " in texts[0]):
            yield Row(texts, number, field_number(field), pos)


def _prose(text: str, code: str) -> str:
    return PLACEHOLDER.sub(" … ", without_accelerator(text, code)).strip(" .:…")


def _in_running_case(files: Sequence[ListFile], by_file: list[list[Row]]) -> Iterator[list[Row]]:
    """Catalogues and labels start with a capital, so they keep one only on words that other rows show to be names."""
    has_capitals = [file.kind in (TERMS, MEMORY) for file in files]
    names: list[set[str]] = []
    for side in (0, 1):
        seen: Counter[str] = Counter()
        for file, rows, is_capitalised in zip(files, by_file, has_capitals, strict=True):
            for row in rows if file.kind != MEMORY else ():
                words = re.findall(r"\w+", row.texts[side])[is_capitalised:]
                if not is_capitalised or 2 * sum(word.islower() for word in words) > len(words):
                    seen.update(words)
        names.append({word for word, count in seen.items() if count > 2 * seen[word.lower()]})

    def lowered(text: str, kept: set[str]) -> str:
        def lower(match: re.Match[str]) -> str:
            is_letter = len(match[0]) == 1 and match.start() > 0  # vitamin A
            return match[0] if is_letter or (match[0] in kept and len(match[0]) > 1) else match[0].lower()

        return _CAPITALISED.sub(lower, text)

    for rows, is_capitalised in zip(by_file, has_capitals, strict=True):
        if is_capitalised:
            rows = [
                row._replace(texts=(lowered(row.texts[0], names[0]), lowered(row.texts[1], names[1]))) for row in rows
            ]
        yield rows

"""A word with its forms, and the lexicon files that list them."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from xlgen.errors import XlgenError
from xlgen.languages.tags import ADJ, ALL_CELLS, CELLS, PART, TAGS


class Lexeme(NamedTuple):
    """`forms` has a string for each cell, empty where there is none; `variants` are read but never written."""

    pos: int
    forms: tuple[str, ...]
    weight: float = 1.0
    variants: tuple[tuple[str, int], ...] = ()
    graded_from: tuple[str, str] | None = None  # ("big", "more") for "bigger"

    @property
    def lemma(self) -> str:
        return self.forms[0] or next(filter(None, self.forms))

    def cells_by_form(self) -> dict[str, int]:
        """Each spelling, in lower case, with the mask of the cells that it fills."""
        masks: dict[str, int] = {}
        for form, cell in (*zip(self.forms, CELLS, strict=True), *self.variants):
            if form:
                masks[form.lower()] = masks.get(form.lower(), 0) | 1 << cell
        return masks if self.pos not in (ADJ, PART) or any(self.forms[1:]) else dict.fromkeys(masks, ALL_CELLS)


def read_lexemes(path: str | os.PathLike[str]) -> Iterator[Lexeme]:
    from xlgen.formats.text import read_lines

    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        pos, *fields = (field.strip() for field in line.split("\t"))
        fields += [""] * (7 - len(fields))
        try:
            variants = tuple((form, int(cell)) for form, cell in (v.rsplit(":") for v in fields[5].split("|") if v))
            base, _, degree = fields[6].partition(":")
            if not any(fields[:4]):
                raise ValueError
            graded_from = (base, degree) if base else None
            yield Lexeme(TAGS.index(pos.upper()), tuple(fields[:4]), float(fields[4] or 1), variants, graded_from)
        except ValueError:
            raise XlgenError(
                f"{path}, line {number}: write a part of speech (NOUN, ADJ, VERB, ADV or PART), then the masculine "
                "singular and plural and the feminine singular and plural, with tabs between them."
            ) from None


def lexeme_lines(lexemes: Iterable[Lexeme]) -> Iterator[str]:
    for lexeme in lexemes:
        variants = "|".join(f"{form}:{cell}" for form, cell in lexeme.variants)
        fields = (TAGS[lexeme.pos], *lexeme.forms, f"{lexeme.weight:g}", variants, ":".join(lexeme.graded_from or ()))
        yield "\t".join(fields).rstrip("\t")

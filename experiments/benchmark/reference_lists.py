"""The test lists, on which nothing was trained or tuned."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import xlgen
from xlgen.formats.references import Reference, read_references, reverse_references

References = dict[str, list[Reference]]


class ReferenceList(NamedTuple):
    name: str
    source: str
    field: str | None
    references: References

    def evaluate(self, model, method="best"):
        return xlgen.evaluate(xlgen.load(model, self.source, field=self.field), self.references, method=method)


def phrase_lists(data_dir: Path) -> Iterator[ReferenceList]:
    for field in ("retail", "food", "medicine"):
        yield from field_lists(data_dir, field, field)
    for source, pair in (("en", "en-it"), ("it", "it-en")):
        yield ReferenceList("an", source, None, read_references(data_dir / f"phrases/an.{pair}.test.tsv"))
    long = read_references(data_dir / "phrases/long.en-it.test.tsv")
    yield ReferenceList("long", "en", None, long)
    yield ReferenceList("long", "it", None, reverse_references(long))
    yield ReferenceList("eurovoc", "en", None, read_references(data_dir / "phrases/eurovoc.en-it.test.tsv"))


def field_lists(data_dir: Path, name: str, field: str) -> Iterator[ReferenceList]:
    """From English and from Italian, without final stops and colons."""
    written = read_references(data_dir / f"fields/{name}.en-it.test.tsv")
    references = {_trimmed(row): [Reference(_trimmed(one.target)) for one in found] for row, found in written.items()}
    yield ReferenceList(name, "en", field, references)
    yield ReferenceList(name, "it", field, reverse_references(references))


def _trimmed(text: str) -> str:
    return text.rstrip(".:… ")

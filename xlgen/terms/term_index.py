"""The entries of all the user's glossaries, by source, in their order of precedence."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from xlgen.formats.term_entries import FORBIDDEN, IGNORED, UNMARKED, Entry, Termbase
from xlgen.languages.tokens import key_of
from xlgen.terms.capitals import is_typed_in_capitals

_CONFLICTS_SHOWN = 5

logger = logging.getLogger("xlgen")


class Placed(NamedTuple):
    """An entry, and the number of its glossary."""

    entry: Entry
    file: int

    @property
    def is_forbidden(self) -> bool:
        return self.entry.target_traits.status == FORBIDDEN


class TermIndex:
    """A preferred wording comes first, and otherwise the earlier glossary and the earlier row."""

    def __init__(self, termbases: Sequence[Termbase]) -> None:
        self._names = [termbase.name for termbase in termbases]
        self.has_capitals = [is_typed_in_capitals(termbase.entries) for termbase in termbases]
        self.entries: dict[str, list[Placed]] = {}
        self.forbids = False
        for file, termbase in enumerate(termbases):
            for entry in termbase.entries:
                if entry.target_traits is not UNMARKED or entry.source_traits is not UNMARKED:
                    if entry.target_traits.status == IGNORED:
                        continue
                    self.forbids |= entry.target_traits.status == FORBIDDEN
                    if entry.source_traits.is_kept or entry.target_traits.is_kept:
                        entry = Entry(entry.source, entry.source, UNMARKED, entry.target_traits._replace(is_kept=True))
                self.entries.setdefault(key_of(entry.source), []).append(Placed(entry, file))
        self.entries.pop("", None)
        self._contested = [key for key, found in self.entries.items() if len(found) > 1]
        for key in self._contested:
            self.entries[key] = _in_precedence(self.entries[key])

    def pairs(self) -> list[tuple[str, str]]:
        """The approved pairs, for a translator that takes terms only as they are written."""
        return [placed.entry[:2] for found in self.entries.values() for placed in found if not placed.is_forbidden]

    def report_conflicts(self) -> None:
        """Name the sources that two glossaries translate differently."""
        conflicts = []
        for key in self._contested:
            firsts: dict[int, Entry] = {}
            for placed in self.entries[key]:
                if not placed.is_forbidden:
                    firsts.setdefault(placed.file, placed.entry)
            if len({key_of(entry.target) for entry in firsts.values()}) > 1:
                held, *others = (f"{entry.target!r} ({self._names[file]})" for file, entry in firsts.items())
                conflicts.append(f"{key!r} is {held}, not {' or '.join(others)}")
        if conflicts:
            rest = "; and more" if len(conflicts) > _CONFLICTS_SHOWN else ""
            shown = "; ".join(conflicts[:_CONFLICTS_SHOWN])
            logger.warning(f"The glossaries conflict on {len(conflicts):,} term(s): {shown}{rest}.")


def _in_precedence(found: list[Placed]) -> list[Placed]:
    """A wording that one row forbids is not given, whatever another says."""
    forbidden = {(placed.entry.source, key_of(placed.entry.target)) for placed in found if placed.is_forbidden}
    if forbidden:
        found = [p for p in found if p.is_forbidden or (p.entry.source, key_of(p.entry.target)) not in forbidden]
    return sorted(found, key=lambda placed: placed.entry.target_traits.status)

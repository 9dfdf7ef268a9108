"""Filling PO and XLIFF: each empty target gains a draft, marked for review."""

import logging
import re
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Protocol

from xlgen.documents.filling.drafts import UNSUPPORTED, Draft, Drafter
from xlgen.documents.interfaces import Translator
from xlgen.errors import XlgenError
from xlgen.formats.accelerators import without_accelerator
from xlgen.formats.headers import language_of
from xlgen.languages.placeholders import mask
from xlgen.translate.translator import Translator as PhraseTranslator

DEFAULT_FIELD = "software"

logger = logging.getLogger("xlgen")


class Message(Protocol):
    """`sources` holds its text, and its plural if it has one. In a format string, every `%` opens a directive."""

    sources: list[str]
    is_format_string: bool
    is_writable: bool

    def write_draft(self, translations: Sequence[str], note: str) -> None: ...


class EditableCatalogue(Protocol):
    """`languages` holds each (source, target) that the file states, and `marks` those of its accelerators."""

    name: str
    languages: set[tuple[str | None, str | None]]
    marks: str

    def finished_pairs(self) -> list[tuple[str, str]]: ...

    def empty_messages(self) -> Sequence[Message]: ...

    def to_bytes(self, target_language: str) -> bytes: ...


def fill_catalogue(
    catalogue: EditableCatalogue, drafter: Drafter, executor: Executor | None
) -> tuple[bytes, list[Draft]]:
    """The filled file, and a draft for each message that was empty: of its plural forms, the one that fared worst."""
    messages = catalogue.empty_messages()
    translator = _facing(drafter.translator, catalogue)
    if messages and isinstance(translator, PhraseTranslator):
        translator = _following(translator, catalogue)
    drafter = replace(drafter, translator=translator, marks=catalogue.marks)
    drafts = drafter.draft_all((text for message in messages for text in message.sources if text.strip()), executor)
    outcomes = []
    for message in messages:
        forms = [drafts.get(text, UNSUPPORTED) if _is_safe(message) else UNSUPPORTED for text in message.sources]
        worst = min(forms, key=lambda draft: (draft.status == "ok", draft.confidence))
        if worst.status == "ok":
            note = f"confidence {worst.confidence:.2f}; {worst.note}".rstrip("; ") if drafter.writes_notes else ""
            message.write_draft([draft.text for draft in forms], note)
        outcomes.append(worst)
    return catalogue.to_bytes(translator.target), outcomes


def _is_safe(message: Message) -> bool:
    """A directive that is not known as a placeholder, such as `% i`, could be broken unseen."""
    has_unknown_directive = message.is_format_string and any("%" in mask(text).text for text in message.sources)
    return message.is_writable and not has_unknown_directive


def _facing(translator: Translator, catalogue: EditableCatalogue) -> Translator:
    """The translator for the languages that the catalogue states."""
    stated = {(_language(source), _language(target)) for source, target in catalogue.languages}
    if {source for source, _ in stated} == {translator.target}:
        translator = translator.reversed()
        logger.info(f"{catalogue.name} is translated from {translator.source} to {translator.target}, as it asks.")
    for source, target in stated:
        if source not in (None, translator.source) or target not in (None, translator.target):
            asked = " ".join(f"{side} {code}" for side, code in (("from", source), ("to", target)) if code)
            raise XlgenError(
                f"{catalogue.name} is for translation {asked}, not from {translator.source} to {translator.target}. "
                "Check --from, --to and --model, or the language that the file states."
            )
    return translator


def _language(tag: str | None) -> str | None:
    """`it` for `it-IT`, `it_CH` or `Italian`."""
    primary = re.split("[-_@.]", (tag or "").strip().lower())[0]
    return primary if len(primary) == 2 else language_of(primary) or (primary if len(primary) == 3 else None)


def _following(translator: PhraseTranslator, catalogue: EditableCatalogue) -> PhraseTranslator:
    """The translator for software, unless it has a field, with the catalogue's finished translations as a memory."""
    if translator.field is None:
        translator = translator.with_field(DEFAULT_FIELD)
    pairs = [
        (
            without_accelerator(source, translator.source, catalogue.marks),
            without_accelerator(target, translator.target, catalogue.marks),
        )
        for source, target in catalogue.finished_pairs()
    ]
    return translator.with_memory(pairs) if pairs else translator

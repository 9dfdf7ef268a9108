"""Writing drafts into a gettext catalogue.

polib reads it, but only the lines of the filled entries are replaced: saving through polib would wrap and reorder the
rest, and the file's history would show every entry as changed.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import polib

from xlgen.errors import XlgenError
from xlgen.formats.editing.lines import EditableLines
from xlgen.formats.po import CHARSET, accelerator_marks, read_catalogue
from xlgen.formats.streams import AnyPath, name_of

_GETTEXT_DEFAULT_PLURALS = "nplurals=2; plural=(n != 1);"
_PLURAL_COUNT = re.compile(r"nplurals\s*=\s*([1-9])")
_PERCENT_FORMAT = re.compile(r"(c|objc|python|php|perl|ruby|awk|javascript|lua|tcl|gcc-internal|boost)-format")
# polib leaves escapes such as \033 undecoded, and would write them back as text.
_RARE_ESCAPE = re.compile(r'\\[^nt"]')
# By convention, translators put their names or a setting here.
_NOT_TEXT = re.compile(r"translator[-_]credits|default:\w+|calendar:\S+|Your (names|emails)")


class _Place(NamedTuple):
    """Where an entry's lines are: its comments from `top`, its `msgid`, and its `msgstr` up to `end`."""

    top: int
    msgid: int
    msgstr: int
    end: int


class PoMessage:
    def __init__(self, entry: polib.POEntry, place: _Place, lines: EditableLines, plural_count: int) -> None:
        self._entry, self._place, self._lines, self._plural_count = entry, place, lines, plural_count
        self.sources = [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]
        self.is_format_string = any(map(_PERCENT_FORMAT.fullmatch, entry.flags))
        written = "".join(lines.texts[place.msgid : place.msgstr]).replace("\\\\", "")
        self.is_writable = not _RARE_ESCAPE.search(written) and not _NOT_TEXT.fullmatch(entry.msgid)

    def write_draft(self, translations: Sequence[str], note: str) -> None:
        """Set the translation, and mark it fuzzy. Every plural form after the first gets the plural."""
        fields = [f'msgstr "{polib.escape(translations[0])}"']
        if self._entry.msgid_plural:
            forms = [translations[0], *[translations[1]] * (self._plural_count - 1)]
            forms = forms if self._plural_count > 1 else [translations[1]]
            fields = [f'msgstr[{index}] "{polib.escape(form)}"' for index, form in enumerate(forms)]
        texts, (top, msgid, msgstr, end) = self._lines.texts, self._place
        _replace(self._lines, msgstr, end, fields)
        if not self._entry.fuzzy:
            # Flags are the last comment, but for those that hold an earlier msgid.
            at = next(line for line in range(top, msgid + 1) if texts[line].lstrip().startswith(("#,", "#|", "msg")))
            if texts[at].lstrip().startswith("#,"):
                texts[at] = texts[at].replace("#,", "#, fuzzy,", 1)
            else:
                _replace(self._lines, at, at + 1, ["#, fuzzy", texts[at]])
        if note:
            _replace(self._lines, top, top + 1, [f"# xlgen: {note}", texts[top]])


class EditablePo:
    def __init__(self, path: AnyPath, encoding: str | None) -> None:
        self.name = name_of(path)
        self._catalogue = read_catalogue(path, encoding)
        self._lines = EditableLines(path, encoding, CHARSET)
        self._entries = [entry for entry in self._catalogue if not entry.obsolete]
        self._places = _find_places(self._lines.texts)
        if not self._places:
            raise XlgenError(f"{self.name} holds no messages. Check the file.")
        self._header = self._places.pop(0) if len(self._places) == len(self._entries) + 1 else None
        if len(self._places) != len(self._entries):
            raise XlgenError(f"{self.name} has an entry that cannot be read. Check the file with `msgfmt --check`.")
        metadata = self._catalogue.metadata
        self.marks = accelerator_marks(self._catalogue)
        self.languages = {(metadata.get("X-Source-Language"), metadata.get("Language"))}
        self._plural_count = _PLURAL_COUNT.search(metadata.get("Plural-Forms", ""))

    def finished_pairs(self) -> list[tuple[str, str]]:
        pairs = []
        for entry in filter(polib.POEntry.translated, self._entries):
            forms = [form for _, form in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
            pairs += [(entry.msgid, forms[0]), (entry.msgid_plural, forms[-1])]
        return [(source, target) for source, target in pairs if source and target]

    def empty_messages(self) -> list[PoMessage]:
        plural_count = int(self._plural_count[1]) if self._plural_count else 2
        return [
            PoMessage(entry, place, self._lines, plural_count)
            for entry, place in zip(self._entries, self._places, strict=True)
            if entry.msgid.strip() and not entry.msgstr and not any(entry.msgstr_plural.values())
        ]

    def to_bytes(self, target_language: str) -> bytes:
        """A header that lacks them, as a template's does, gains the language, the charset and the plural rule."""
        metadata, fields = self._catalogue.metadata, {}
        if not metadata.get("Language"):
            fields["Language"] = target_language
        charset = metadata.get("Content-Type", "").partition("charset=")[2].upper()
        # A file that was all ASCII, whatever its header says, is UTF-8 once it has accents.
        if charset in ("", "CHARSET") or (self._lines.encoding == "utf-8" and charset not in ("UTF-8", "UTF8")):
            fields["Content-Type"] = f"text/plain; charset={self._lines.encoding.upper()}"
        has_plurals = any(entry.msgid_plural for entry in self._entries)
        if not self._plural_count and (has_plurals or "Plural-Forms" in metadata):
            fields["Plural-Forms"] = _GETTEXT_DEFAULT_PLURALS
        if fields:
            self._write_header(metadata | fields)
        return self._lines.to_bytes()

    def _write_header(self, metadata: dict[str, str]) -> None:
        lines = ['msgstr ""', *(f'"{polib.escape(f"{name}: {value}")}\\n"' for name, value in metadata.items())]
        if self._header:
            _replace(self._lines, self._header.msgstr, self._header.end, lines)
        else:
            _replace(self._lines, 0, 1, ['msgid ""', *lines, "", self._lines.texts[0]])


def _find_places(texts: list[str]) -> list[_Place]:
    """Those of the entries that are not obsolete, the header's too."""
    places: list[_Place] = []
    top, msgid, msgstr = None, 0, None
    for number, line in enumerate([*map(str.strip, texts), "#"]):
        continues_msgstr = line.startswith("msgstr") or (line.startswith('"') and msgstr is not None)
        if continues_msgstr:
            msgstr, end = number if msgstr is None else msgstr, number + 1
        elif line:
            if msgstr is not None:
                places.append(_Place(msgid if top is None else top, msgid, msgstr, end))
                top = msgstr = None
            if line.startswith("#~"):
                top = None
            elif top is None:
                top = number
            if line.split()[0] == "msgid":
                msgid = number
    return places


def _replace(lines: EditableLines, start: int, end: int, new: list[str]) -> None:
    """Put `new` in the place of some lines. They share one slot, so that every other line keeps its number."""
    line_end = lines.ends[0] or "\n"
    lines.texts[start:end] = [*[""] * (end - start - 1), line_end.join(new)]
    lines.ends[start : end - 1] = [""] * (end - start - 1)

"""Translating a list of phrases into a phrase table or a glossary."""

import json
import logging
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from unicodedata import normalize

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from xlgen.arguments import check_argument, is_missing
from xlgen.documents.interfaces import Translator
from xlgen.documents.listing import RENDERERS, json_line, with_row
from xlgen.documents.parts import Part, Parts, open_parts
from xlgen.documents.phrase_table import scorer_of
from xlgen.documents.spreading import phrase_shards, spread
from xlgen.documents.table_formats import TableFormat, choose_format
from xlgen.errors import XlgenError
from xlgen.formats import glossaries
from xlgen.formats.glossaries import Term, UsedWording, printable
from xlgen.formats.phrase_lists import read_numbered_phrases
from xlgen.formats.streams import AnyPath, check_output, create_bytes, is_stream
from xlgen.translate.results import Method, Result, Translation, align_all
from xlgen.translate.shell import withhold_doubtful
from xlgen.translate.translator import Translator as PhraseTranslator

DEEPL_THRESHOLD = 0.5

# Of a `Term`, which takes ten times as long to send to a worker.
_Fields = tuple[str, int | None, str, int, tuple[UsedWording, ...] | None]

logger = logging.getLogger("xlgen")


@dataclass(frozen=True)
class ExportReport:
    """How many phrases were `translated`, and how many were not, by status. A repeated phrase counts once."""

    format: TableFormat
    threshold: float
    translated: int
    untranslated: dict[str, int]
    lists_untranslated: bool = False

    def __str__(self) -> str:
        summary = f"Exported {self.translated:,} translated phrase(s) as {self.format}."
        reasons = {"below-threshold": f"with a confidence under {self.threshold:g}"}
        rest = ", ".join(f"{count:,} {reasons.get(status, status)}" for status, count in self.untranslated.items())
        return f"{summary} {'Not translated' if self.lists_untranslated else 'Left out'}: {rest}." if rest else summary


def export(
    translator: Translator,
    phrases: AnyPath | Iterable[str | Term],
    output: AnyPath,
    format: TableFormat | None = None,
    *,
    top: int = 1,
    threshold: float | None = None,
    method: Method = "best",
    explain: bool = False,
    executor: Executor | None = None,
) -> ExportReport:
    """Translate `phrases`, or those of a file, and write them to `output`, whose suffix gives the default format.

    The threshold is 0 unless given, or 0.5 for `deepl`. Work is kept beside the output until it is whole, so the same
    call after an interruption goes on where it stopped. It is done on `executor`; without one, a long list gets a
    local process for each core.
    """
    format = choose_format(output, format)
    if threshold is None:
        threshold = DEEPL_THRESHOLD if format == "deepl" else 0.0
    if isinstance(phrases, str | os.PathLike):
        check_output(output, [phrases])
        phrases = read_terms(phrases, translator.source)
    check_output(output)
    terms = _clean_terms(phrases, keep_repeats=format == "jsonl")
    first = next(terms, None)
    if first is None:
        raise XlgenError(f"There is no phrase to export, so {output} was not written. Check the input.")
    job = _Job(translator, format, top, threshold, method, explain)
    with ExitStack() as stack:
        beside = Path(stack.enter_context(tempfile.TemporaryDirectory()), "table") if is_stream(output) else output
        parts = stack.enter_context(open_parts(beside))
        _translate_parts(job, chain([first], terms), parts, executor)
        translated = parts.counts.pop("ok", 0)
        untranslated = dict(sorted(parts.counts.items()))
        report = ExportReport(format, threshold, translated, untranslated, job.lists_untranslated(first))
        has_blank_rows = report.lists_untranslated and set(untranslated) != {"below-threshold"}
        if not translated and not has_blank_rows and format != "jsonl":
            parts.remove()
            raise XlgenError(f"{report} {output} was not written. Check --from and --threshold.")
        with create_bytes(output) as stream:
            job.write(first, parts, stream)
        parts.remove()
    if format == "deepl" and not is_stream(output) and Path(output).stat().st_size > glossaries.DEEPL_MAX_FILE_BYTES:
        logger.warning(f"{output} is larger than the 10 MiB that DeepL accepts. Split it, or raise --threshold.")
    logger.info(report)
    return report


def read_terms(path: AnyPath, language: str, column: str | None = None, encoding: str | None = None) -> Iterator[Term]:
    return (Term(text, row=row) for row, text in read_numbered_phrases(path, column, encoding, language))


def _clean_terms(phrases: Iterable[str | Term], keep_repeats: bool) -> Iterator[Term]:
    seen: set[str] = set()
    for phrase in phrases:
        if not isinstance(phrase, str | Term):
            if is_missing(phrase):
                continue
            check_argument("phrase", phrase, str)
        term = Term(phrase) if isinstance(phrase, str) else phrase
        text = normalize("NFC", printable(term.text))
        if text and text not in seen:
            if not keep_repeats:
                seen.add(text)
            is_clean = text == term.text and not term.example
            yield term if is_clean else replace(term, text=text, example=printable(term.example))


def _translate_parts(job: "_Job", terms: Iterator[Term], parts: Parts, executor: Executor | None) -> None:
    settings = job.describe()

    def unfinished() -> Iterator[list[_Fields]]:
        has_rows = job.format == "jsonl"  # In any other format, a part may be reused though its rows have moved.
        rows = ((term.text, term.count, term.example, term.row * has_rows, term.wordings) for term in terms)
        for shard in phrase_shards(rows):
            if parts.expect("\n".join([settings, *["{}\t{}\t{}\t{}\t{}".format(*fields) for fields in shard]])):
                yield shard

    with (
        tqdm(desc="Translating", unit=" phrases", disable=None, delay=1) as progress,
        closing(spread(job.make_part, unfinished(), job.translator, executor)) as made,
    ):
        for body, counts in made:
            parts.save(body, counts)
            progress.update(counts.total())
    if parts.reused:
        logger.info(f"Resumed an earlier export, and reused {parts.reused:,} finished part(s).")


@dataclass
class _Job:
    translator: Translator
    format: TableFormat
    top: int
    threshold: float
    method: Method
    explain: bool

    def describe(self) -> str:
        options = self.format, self.top, self.threshold, self.method, self.explain
        return f"{version('xlgen')} {self.translator.signature} {options}"

    def lists_untranslated(self, term: Term) -> bool:
        """A term of the user's documents that has no translation is the one that most needs a person."""
        return self.format == "jsonl" or (term.count is not None and self.format not in ("moses", "tsv", "deepl"))

    def write(self, first: Term, parts: Parts, stream: BinaryIO) -> None:
        if self.format == "xlsx":
            from xlgen.formats.sheets import write_workbook

            write_workbook(glossaries.sheet_header(first), map(json.loads, parts.lines()), stream)
            return
        starts = {"csv": glossaries.csv_start(first), "tbx": glossaries.tbx_start(self.translator.source)}
        stream.write(starts.get(self.format, "").encode())
        parts.copy_to(stream, merge=self.format == "moses")
        stream.write(glossaries.TBX_END.encode() if self.format == "tbx" else b"")

    def make_part(self, shard: list[_Fields]) -> Part:
        # Threads change how a matrix product rounds, and every machine is to write the same bytes.
        with threadpool_limits(1 if isinstance(self.translator, PhraseTranslator) else None, "blas"):
            lines, counts = self._lines([Term(*fields) for fields in shard])
        return b"".join(lines), counts

    def _lines(self, terms: list[Term]) -> tuple[list[bytes], Counter[str]]:
        texts = [term.text for term in terms]
        results = list(
            self.translator.translate_many(
                texts, top=self.top, threshold=self.threshold, method=self.method, explain=self.explain
            )
        )
        results = [self._as_used(term, result) for term, result in zip(terms, results, strict=True)]
        if self.format == "moses":
            scored = scorer_of(self.translator, self.method).lines(results)
            return sorted(map(str.encode, scored)), Counter(result.status for result in results)
        lines: list[bytes] = []
        counts: Counter[str] = Counter()
        for term, result in zip(terms, results, strict=True):
            lines.append(self._entry(term, result).encode())
            counts["too long for DeepL" if result.translations and not lines[-1] else result.status] += 1
        return lines, counts

    def _as_used(self, term: Term, result: Result) -> Result:
        """A term that the memory translates gets the memory's wordings, unless the glossary has it."""
        if not term.wordings or (result.best and result.best.origin == "glossary"):
            return result
        total = sum(wording.count for wording in term.wordings)
        translations = []
        for text, count, confidence, *_ in term.wordings[: self.top]:
            alignment = align_all(len(term.text.split()), len(text.split()))
            translations.append(Translation(text, None, None, confidence, count / total, alignment, origin="memory"))
        return withhold_doubtful(Result(term.text, "ok", tuple(translations)), self.threshold)

    def _entry(self, term: Term, result: Result) -> str:
        if self.format == "jsonl":
            if term.count is None:
                return with_row(RENDERERS["jsonl"](result), term.row)
            used = {} if term.wordings is None else {"wordings": [wording._asdict() for wording in term.wordings]}
            return json_line(result.to_dict() | {"count": term.count, "example": term.example} | used)
        choices = [(printable(translation.text), translation.confidence) for translation in result.translations]
        if not choices and (result.status == "below-threshold" or not self.lists_untranslated(term)):
            return ""
        if self.format == "xlsx":  # Parts hold the rows, of which a workbook is made at the end.
            return "".join(map(json_line, glossaries.sheet_rows(term, choices)))
        if self.format == "tbx":
            return glossaries.tbx_entry(term, choices, (self.translator.source, self.translator.target))
        writers = {"csv": glossaries.csv_rows, "tsv": glossaries.tsv_rows, "deepl": glossaries.deepl_row}
        return writers[self.format](term, choices)

"""From the texts of a file to what is written beside them."""

import math
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from tqdm import tqdm

from xlgen.documents.filling.presentation import Phrase, join_phrases, split_phrases
from xlgen.documents.interfaces import Translator
from xlgen.documents.spreading import phrase_shards, spread
from xlgen.formats.accelerators import MARKS
from xlgen.formats.glossaries import printable
from xlgen.languages.placeholders import keeps_placeholders, mask
from xlgen.translate.results import Method, Result, Translation, align_all

UNSURE_BELOW = 0.5

# An ICU message holds its words inside braces, where they would be copied as a placeholder.
_ICU_CHOICE = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal|choice)\s*,")


class Draft(NamedTuple):
    """A translation as it goes into the file, or only the `status` that says why there is none."""

    status: str
    text: str = ""
    confidence: float = 0.0
    note: str = ""

    @property
    def is_unsure(self) -> bool:
        return self.status == "ok" and self.confidence < UNSURE_BELOW


UNSUPPORTED = Draft("unsupported")


@dataclass(frozen=True)
class Drafter:
    """A translator with the options of a call. `marks` are those that an accelerator may have."""

    translator: Translator
    top: int = 1
    threshold: float = 0.0
    method: Method = "best"
    explain: bool = False
    marks: str = MARKS

    @property
    def writes_notes(self) -> bool:
        return self.explain or self.top > 1

    def draft_all(self, texts: Iterable[str], executor: Executor | None) -> dict[str, Draft]:
        """A draft for each distinct text. None may be blank."""
        distinct = list(dict.fromkeys(texts))
        drafts: list[Draft] = []
        with (
            tqdm(desc="Filling", total=len(distinct), unit=" texts", disable=None, delay=1) as progress,
            closing(spread(self._draft_shard, phrase_shards(distinct), self.translator, executor)) as shards,
        ):
            for shard in shards:
                drafts += shard
                progress.update(len(shard))
        return dict(zip(distinct, drafts, strict=True))

    def _draft_shard(self, texts: list[str]) -> list[Draft]:
        split = [split_phrases(text, self.translator.source, self.marks) for text in texts]
        wanted = list({phrase.text: None for phrases in split for phrase in phrases if _has_words(phrase.text)})
        results = self.translator.translate_many(wanted, top=self.top, method=self.method, explain=self.explain)
        answers = dict(zip(wanted, results, strict=True))
        return [
            self._draft(text, phrases, [answers.get(phrase.text) or _copy(phrase.text) for phrase in phrases])
            for text, phrases in zip(texts, split, strict=True)
        ]

    def _draft(self, source: str, phrases: Sequence[Phrase], results: Sequence[Result]) -> Draft:
        for result in results:
            if not result.translations:
                return Draft(result.status, note=result.reason or "")
        best = [result.translations[0] for result in results]
        text = join_phrases(phrases, [translation.text for translation in best])
        if not keeps_placeholders(source, text) or ("{" in source and _ICU_CHOICE.search(source)):
            return Draft("unsupported", note="its placeholders could not be kept")
        confidence = math.prod([translation.confidence for translation in best])
        if confidence < self.threshold:
            return Draft("below-threshold", note=f"the best confidence is {confidence:.2f}")
        return Draft("ok", text, confidence, "; ".join(map(self._note, results)) if self.writes_notes else "")

    def _note(self, result: Result) -> str:
        best, *others = result.translations
        remarks = [
            f"or {other.text} ({other.confidence:.2f})" for other in others if other.confidence >= self.threshold
        ]
        if self.explain:
            remarks.insert(
                0, f"{best.origin}: {best.explanation.removesuffix('.')}" if best.explanation else best.origin
            )
        return printable("; ".join(remarks))


def _has_words(text: str) -> bool:
    return text.isalpha() or any(map(str.isalnum, mask(text).text))


def _copy(text: str) -> Result:
    return Result(text, "ok", (Translation(text, None, None, 1.0, 1.0, align_all(1, 1), origin="copied"),))

"""Translating sentences with a trained model."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from xlgen.arguments import check_argument, is_missing
from xlgen.constructions.extraction import PAD, SECOND_SLOT, SLOT
from xlgen.corpus.vocabulary import BEGIN, END
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.languages.placeholders import MASK, PLACEHOLDER, Masked, is_mask, keeps_placeholders, mask
from xlgen.sentences.decoding.candidates import Step
from xlgen.sentences.decoding.confidence import confidences
from xlgen.sentences.decoding.features import COLUMN, weight_vector
from xlgen.sentences.model import SentenceModel
from xlgen.sentences.request import Request
from xlgen.sentences.results import Construction, SentenceResult, SentenceTranslation
from xlgen.sentences.rules.table import RULES_END, RuleTable
from xlgen.sentences.text.masks import show_masks, space_masks_as
from xlgen.sentences.text.tokens import JOINER, join, source_key

if TYPE_CHECKING:
    from xlgen.sentences.backoff import Backoff

SentenceMethod = Literal["best", "paper"]
MAX_TOKENS = 300
MAX_TOP = 200
_WIDER_SEARCH = 10
_BETWEEN_MASKS = re.compile(rf"\w(?:(?:(?!{MASK.pattern}).)*\w)?")
_EDGES = {BEGIN: "^", END: "$"}


def load_sentences(model: AnyPath, backoff: AnyPath | None = None, source: str | None = None) -> "SentenceTranslator":
    """Open a model folder. `backoff` and `source` are as in `SentenceTranslator.with_backoff`."""
    translator = SentenceTranslator(SentenceModel.load(model))
    return translator if backoff is None else translator.with_backoff(backoff, source)


class SentenceTranslator:
    def __init__(self, model: SentenceModel, backoff: "Backoff | None" = None) -> None:
        self.model = model
        self._weights = weight_vector(model.weights)
        self._tables = {"best": model.decoder.table, "paper": model.paper.table}
        self._known = {method: table.translatable_words() for method, table in self._tables.items()}
        self._backoff = backoff

    def with_backoff(self, phrase_model: AnyPath, source: str | None = None) -> "SentenceTranslator":
        """A translator that gives words never seen in training to a phrase model: `bundled`, or a folder.

        `source` is the code of the source language, needed only if the phrase model's direction is not evident.
        """
        from xlgen.sentences.backoff import Backoff

        return SentenceTranslator(self.model, Backoff(self.model, phrase_model, source))

    @property
    def report(self) -> dict[str, Any]:
        return self.model.report

    def save(self, path: AnyPath) -> None:
        self.model.save(path)

    def translate(
        self, sentence: str, top: int = 1, method: SentenceMethod = "best", explain: bool = False
    ) -> SentenceResult:
        return next(self.translate_many([sentence], top, method, explain))

    def translate_many(
        self,
        sentences: Iterable[str],
        top: int = 1,
        method: SentenceMethod = "best",
        explain: bool = False,
        name: str = "The input",
    ) -> Iterator[SentenceResult]:
        """A result for each sentence, in order. A notice cites `name` and the line of any that is too long."""
        check_argument("method", method, str)
        check_argument("top", top, int)
        if method not in self._tables:
            raise XlgenError(f"There is no method {method!r} for sentences. Choose best or paper.")
        if not 1 <= top <= MAX_TOP:
            raise XlgenError(f"{top} translations were asked for. Ask for 1 to {MAX_TOP}.")
        if isinstance(sentences, str):
            raise XlgenError("translate_many takes a list of sentences. For one sentence, call translate.")
        check_argument("sentences", sentences, Iterable)
        return (
            self._result(line, f"{name}, line {number}", top, method, explain)
            for number, line in enumerate(sentences, 1)
        )

    def rules(self, method: SentenceMethod = "best") -> Iterator[Construction]:
        """Every rule that a method uses, the best supported first."""
        table, words = self._tables[method], self.model.source.vocabulary.words
        nodes = np.searchsorted(table.trie[:, RULES_END].copy(), np.arange(len(table.counts)), side="right")
        for rule in np.argsort(-table.counts, kind="stable"):
            slots = iter((SLOT, SECOND_SLOT))
            source = [next(slots) if symbol == SLOT else symbol for symbol in table.source_side(nodes[rule])]
            target = _show(table.targets[rule].tolist(), self.model.target.vocabulary.words.__getitem__)
            yield _learned(show_masks(_show(source, words.__getitem__)), show_masks(target), table, rule)

    def _result(self, line: str, place: str, top: int, method: SentenceMethod, explain: bool) -> SentenceResult:
        nothing = (SentenceTranslation("", 0.0 if method == "best" else None),)
        if is_missing(line):
            return SentenceResult("", nothing, "missing")
        check_argument("sentence", line, str)
        if self._is_too_long(line):
            logging.getLogger("xlgen").warning(
                f"{place}: left empty, as a sentence may have {MAX_TOKENS} tokens. Put each on a line of its own."
            )
            return SentenceResult(line, nothing, "too-long")
        return SentenceResult(line, tuple(self._with_placeholders(line, top, method, explain)))

    def _is_too_long(self, line: str) -> bool:
        split = self.model.source.tokenizer.split
        return len(line) > MAX_TOKENS and (len(line) > 30 * MAX_TOKENS or len(split(mask(line).text)) > MAX_TOKENS)

    def _with_placeholders(
        self, line: str, top: int, method: SentenceMethod, explain: bool
    ) -> list[SentenceTranslation]:
        """The translations that keep the line's placeholders, from a wider search if the first finds none."""
        masked = mask(line)
        for width in (top, top + _WIDER_SEARCH):
            restored = [_restore(each, masked) for each in self._translations(masked.text, width, method, explain)]
            if kept := [each for each in restored if keeps_placeholders(line, each.text)]:
                return kept[:top]
        # Last, each placeholder stays where it is, and the text between two is translated alone.
        text = _BETWEEN_MASKS.sub(
            lambda found: PLACEHOLDER.sub("", self._translations(found[0], 1, method, False)[0].text), masked.text
        )
        text = masked.restore(text)
        return [
            SentenceTranslation(text if keeps_placeholders(line, text) else line, 0.0 if method == "best" else None)
        ]

    def _translations(self, line: str, top: int, method: SentenceMethod, explain: bool) -> list[SentenceTranslation]:
        model = self.model
        request = Request(model.source.tokenizer.split(line), model.source, model.target, self._known[method])
        if not request.tokens:
            return [SentenceTranslation("", 1.0 if method == "best" else None)]
        if self._backoff:
            self._backoff.offer(request)
        if method == "paper":
            found = model.paper.decode(request.sentence, request.extras)
            chances = [None] * len(found.sentences)
        else:
            # Many derivations spell the same text, so a list needs a wider search than its length.
            found = model.decoder.decode(request.sentence, request.extras, self._weights, 6 * top - 5)
            chances = confidences(found, model.calibration).tolist()
        translations: dict[str, SentenceTranslation] = {}
        for rank, sentence in enumerate(found.sentences):
            text = model.style.apply(line, " ".join(request.spell(sentence)))
            steps = found.steps(rank) if explain or request.extras else []
            used = [each for step in steps if (each := _construction(step, request, self._tables[method]))]
            copied, backed_off = (tuple(c.source for c in used if c.origin == name) for name in ("copy", "backoff"))
            shown = tuple(used) if explain else ()
            translations.setdefault(text, SentenceTranslation(text, chances[rank], copied, backed_off, shown))
            if len(translations) == top:
                break
        return list(translations.values())


def _restore(translation: SentenceTranslation, masked: Masked) -> SentenceTranslation:
    if not masked.placeholders:
        return translation
    return replace(
        translation,
        text=masked.restore(space_masks_as(masked.text, translation.text)),
        copied=tuple(word for word in translation.copied if not is_mask(word)),
        constructions=tuple(
            replace(used, source=masked.restore(used.source), target=masked.restore(used.target))
            for used in translation.constructions
        ),
    )


def _construction(step: Step, request: Request, table: RuleTable) -> Construction | None:
    """A step as people read it; None for one that only puts its parts side by side."""
    if step.target in ((SLOT, SECOND_SLOT), (BEGIN,), (END,)) and (step.rule < 0 or step.stop - step.start == 1):
        return None
    target = _show(step.target, request.word)
    if step.rule < 0 and not step.slots:
        origin = "copy" if step.start in request.copies and step.stop == step.start + 1 else "backoff"
        return Construction(
            join(request.tokens[step.start - 1 : step.stop - 1]), " ".join(request.spell(step.target)), origin
        )
    symbols = ["^", *(source_key(token).replace(JOINER, "+") for token in request.tokens), "$"][: step.stop]
    for number, (start, stop) in reversed(list(enumerate(step.slots, 1))):
        symbols[start:stop] = [f"X{number}"]
    source = " ".join(symbols[step.start :])
    return _learned(source, target, table, step.rule) if step.rule >= 0 else Construction(source, target, "order")


def _learned(source: str, target: str, table: RuleTable, rule: int) -> Construction:
    features = table.features[rule]  # A rule of the paper's method has only its prior.
    origin = "map" if len(features) == 1 or features[COLUMN["mapped"]] else "alignment"
    return Construction(source, target, origin, int(table.counts[rule]))


def _show(symbols: Iterable[int], word: Callable[[int], str]) -> str:
    names = (f"X{-s}" if s < 0 else _EDGES.get(s) or word(s).replace(JOINER, "+") for s in symbols if s != PAD)
    return " ".join(names)

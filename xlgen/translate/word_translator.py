"""Translation of single words, with a model that `xlgen align` wrote."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import get_args
from unicodedata import normalize

import numpy as np

from xlgen.errors import XlgenError
from xlgen.formats.dictionary import read_dictionary
from xlgen.formats.streams import AnyPath
from xlgen.formats.strings import StringTable
from xlgen.model.folder import ModelFolder
from xlgen.spaces.neighbours import top_k
from xlgen.translate.results import Method, Result, Translation
from xlgen.translate.word_ranking import CANDIDATES, EVIDENCE, Side, find_candidates, probabilities

KIND = "words"
_BATCH_SIZE = 1024
_MAX_TOP = 100
_MIN_PROBABILITY = 1e-6

# A translation's text, confidence, probability and evidence.
Choice = tuple[str, float, float, dict[str, float] | None]


def word_key(word: str) -> str:
    """The form that a word is looked up by. Vector files join the words of a name with `_`."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return " ".join(normalize("NFC", word).casefold().replace("’", "'").replace("_", " ").split()) or word


class WordTranslator:
    """Translates the words of one vocabulary into the other's. Glossary and seed dictionary entries come first.

    It may be shared between threads.
    """

    def __init__(
        self,
        folder: ModelFolder,
        source: str | None = None,
        target: str | None = None,
        glossary: AnyPath | Iterable[tuple[str, str]] | None = None,
        domain: AnyPath | None = None,
    ) -> None:
        if domain is not None:
            raise XlgenError(f"{folder.path} translates single words, and cannot use --domain. Try --glossary.")
        self.source, self.target = folder.direction(source, target)
        if isinstance(glossary, str | os.PathLike):
            glossary = read_dictionary(glossary, languages=(self.source, self.target))
        self._folder, self._glossary = folder, list(glossary or ())
        names = ("source", "target") if self.source == folder.manifest["languages"][0] else ("target", "source")
        searched = folder.manifest["search_dimensions"]
        self._from, self._to = (
            Side(
                list(StringTable(folder, f"{name}.words")),
                folder[f"{name}.vectors"],
                folder[f"{name}.hubness"],
                searched,
            )
            for name in names
        )
        self._weights = np.array(folder.manifest["weights"][names[0]])
        self._rows = {key: row for row, key in enumerate(StringTable(folder, f"{names[0]}.keys"))}
        seeds = zip(*(StringTable(folder, f"{name}.dictionary") for name in names), strict=True)
        self._listed = _by_source(seeds)
        self._approved = _by_source(self._glossary)
        self._distribution = lru_cache(1 << 16)(self._find_distribution)

    @cached_property
    def signature(self) -> str:
        digest = hashlib.sha256(json.dumps([self._folder.manifest, self._glossary]).encode()).hexdigest()
        return f"model:words-{digest[:10]}|pair:{self.source}-{self.target}"

    def reversed(self) -> "WordTranslator":
        return WordTranslator(self._folder, self.target, self.source, [(b, a) for a, b in self._glossary])

    def translate(
        self, phrase: str, top: int = 1, threshold: float = 0.0, method: Method = "best", explain: bool = False
    ) -> Result:
        return next(self.translate_many([phrase], top, threshold, method, explain))

    def translate_many(
        self,
        phrases: Iterable[str],
        top: int = 1,
        threshold: float = 0.0,
        method: Method = "best",
        explain: bool = False,
    ) -> Iterator[Result]:
        """`best` weighs all the evidence; `word` ranks by CSLS and `paper` by cosine, and both give the cosine."""
        if method not in get_args(Method) or not 1 <= top <= _MAX_TOP or isinstance(phrases, str):
            raise XlgenError(f"Pass a list of phrases, a top from 1 to {_MAX_TOP}, and the method best, paper or word.")
        remaining = iter(phrases)
        while batch := list(islice(remaining, _BATCH_SIZE)):
            keys = [word_key(phrase) for phrase in batch]
            known = [key for key in dict.fromkeys(keys) if key in self._rows]
            ranked = dict(zip(known, self._rank(known, top, method, explain), strict=True))
            for phrase, key in zip(batch, keys, strict=True):
                fixed = self._approved.get(key) or (self._listed.get(key) if method == "best" else None)
                choices = _put_first(fixed, ranked.get(key, []), explain) if fixed else ranked.get(key, [])
                yield self._result(phrase, choices[:top], threshold)

    def word_probability(self, source_word: str, target_word: str) -> float:
        return max(self._distribution(source_word).get(word_key(target_word), 0), _MIN_PROBABILITY)

    def _find_distribution(self, word: str) -> dict[str, float]:
        return {word_key(choice.text): choice.probability for choice in self.translate(word, CANDIDATES).translations}

    def _rank(self, keys: list[str], top: int, method: Method, explain: bool) -> Iterator[list[Choice]]:
        if not keys:
            return
        rows = np.array([self._rows[key] for key in keys])
        if method == "paper":
            found, confidences = top_k(self._from.vectors[rows], self._to.vectors, max(top, CANDIDATES))
            parts = confidences[:, :, None]
        else:
            found, evidence = find_candidates(self._from, self._to, rows, max(top, CANDIDATES))
            parts = evidence * self._weights if method == "best" else evidence[:, :, :1]
            confidences = probabilities(evidence, self._weights) if method == "best" else evidence[:, :, 0]
        odds = (confidences if method == "best" else np.exp(self._weights[0] * (confidences - 1.0))) + 1e-300
        shares = odds / odds.sum(axis=1, keepdims=True)
        orders = np.argsort(-odds, axis=1, kind="stable") if method == "best" else np.indices(found.shape)[1]
        orders = orders[:, :top]
        columns = (
            np.take_along_axis(own, orders, 1).tolist() for own in (found, confidences.astype(float).round(4), shares)
        )
        for index, (targets, *numbers) in enumerate(zip(*columns, strict=True)):
            reasons = [_named(part) for part in parts[index, orders[index]]] if explain else [None] * len(targets)
            yield list(zip(map(self._to.words.__getitem__, targets), *numbers, reasons, strict=True))

    def _result(self, phrase: str, choices: list[Choice], threshold: float) -> Result:
        length = len(phrase.split())
        if not choices and length != 1:
            return Result(phrase, "unsupported", reason="this model translates single words")
        if not choices:
            return Result(phrase, "unknown-word", reason=f"no {self.source} vector for {phrase.strip()[:100]!r}")
        translations = tuple(
            Translation(text, None, None, confidence, share, _links(length, len(text.split())), evidence)
            for text, confidence, share, evidence in choices
            if confidence >= threshold or not threshold
        )
        if not translations:
            return Result(phrase, "below-threshold", reason=f"the best confidence is {choices[0][1]:.2f}")
        return Result(phrase, "ok", translations)


def _by_source(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    for source, target in pairs:
        entries.setdefault(word_key(source), {}).setdefault(word_key(target), target)
    return entries


def _put_first(fixed: dict[str, str], ranked: list[Choice], explain: bool) -> list[Choice]:
    """Listed translations are right by definition, and take nine tenths of the probability."""
    share = (0.9 if ranked else 1.0) / len(fixed)
    listed: list[Choice] = [(text, 1.0, share, {"listed": 1.0} if explain else None) for text in fixed.values()]
    return listed + [(text, c, p / 10, reasons) for text, c, p, reasons in ranked if word_key(text) not in fixed]


def _named(parts: np.ndarray) -> dict[str, float] | None:
    return {name: round(part, 3) for name, part in zip(EVIDENCE, parts.tolist(), strict=False)}


@lru_cache(64)
def _links(source_words: int, target_words: int) -> tuple[tuple[int, int], ...]:
    return tuple((i, j) for i in range(source_words) for j in range(target_words))

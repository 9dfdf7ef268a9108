"""Translation of single words, with a model that `xlgen align` wrote."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from xlgen.formats.strings import StringTable
from xlgen.model.folder import ModelFolder
from xlgen.spaces.neighbours import top_k
from xlgen.terms.candidates import Origin
from xlgen.translate.results import Method, Result, Translation, align_all
from xlgen.translate.shell import TranslatorShell
from xlgen.translate.word_ranking import CANDIDATES, EVIDENCE, Side, find_candidates, probabilities

KIND = "words"
_MIN_PROBABILITY = 1e-6


class Choice(NamedTuple):
    text: str
    confidence: float
    probability: float
    evidence: dict[str, float] | None
    origin: Origin = "composed"


def word_key(word: str) -> str:
    """The form that a word is looked up by. Vector files join the words of a name with `_`."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return " ".join(normalize("NFC", word).casefold().replace("’", "'").replace("_", " ").split()) or word


class WordTranslator(TranslatorShell):
    """Translates the words of one vocabulary into the other's. Glossary and seed dictionary entries come first.

    It may be shared between threads.
    """

    def __init__(
        self, folder: ModelFolder, source: str | None = None, glossary: Iterable[tuple[str, str]] = ()
    ) -> None:
        self.source, self.target = folder.direction(source, None)
        self._folder, self._glossary = folder, list(glossary)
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
        return self._sign("words-", [self._folder.manifest, self._glossary])

    def reversed(self) -> "WordTranslator":
        return WordTranslator(self._folder, self.target, [(b, a) for a, b in self._glossary])

    def _answer(self, phrases: list[str], top: int, method: Method, explain: bool) -> list[Result]:
        """`best` weighs all the evidence; `word` ranks by CSLS and `paper` by cosine, and both give the cosine."""
        keys = [word_key(phrase) for phrase in phrases]
        known = [key for key in dict.fromkeys(keys) if key in self._rows]
        ranked = dict(zip(known, self._rank(known, top, method, explain), strict=True))
        results = []
        for phrase, key in zip(phrases, keys, strict=True):
            choices = ranked.get(key, [])
            if key in self._approved:
                choices = _put_first(self._approved[key], "glossary", choices, explain)
            elif method == "best" and key in self._listed:
                choices = _put_first(self._listed[key], "attested", choices, explain)
            results.append(self._result(phrase, choices[:top]))
        return results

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
            yield list(map(Choice, map(self._to.words.__getitem__, targets), *numbers, reasons))

    def _result(self, phrase: str, choices: list[Choice]) -> Result:
        length = len(phrase.split())
        if not choices and length != 1:
            return Result(phrase, "unsupported", reason="this model translates single words")
        if not choices:
            return Result(phrase, "unknown-word", reason=f"no {self.source} vector for {phrase.strip()[:100]!r}")
        translations = tuple(
            Translation(text, None, None, confidence, share, align_all(length, len(text.split())), evidence, origin)
            for text, confidence, share, evidence, origin in choices
        )
        return Result(phrase, "ok", translations)


def _by_source(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    for source, target in pairs:
        entries.setdefault(word_key(source), {}).setdefault(word_key(target), target)
    return entries


def _put_first(fixed: dict[str, str], origin: Origin, ranked: list[Choice], explain: bool) -> list[Choice]:
    """Listed translations are right by definition, and take nine tenths of the probability."""
    share = (0.9 if ranked else 1.0) / len(fixed)
    listed = [Choice(text, 1.0, share, {"listed": 1.0} if explain else None, origin) for text in fixed.values()]
    others = [choice for choice in ranked if word_key(choice.text) not in fixed]
    return listed + [choice._replace(probability=choice.probability / 10) for choice in others]


def _named(parts: np.ndarray) -> dict[str, float] | None:
    return {name: round(part, 3) for name, part in zip(EVIDENCE, parts.tolist(), strict=False)}

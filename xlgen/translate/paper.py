"""Section 6 of Dinu and Baroni (2014), and the word-by-word baseline in the same shared space."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import log

import numpy as np

from xlgen.composition.linear import compose, decompose
from xlgen.formats.squeeze import STEPS
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.forms import Vocabulary
from xlgen.model.phrases import Direction, Language
from xlgen.spaces.neighbours import top_k, unit
from xlgen.translate.results import Result, Translation
from xlgen.translate.tokens import plain_words
from xlgen.translate.words import Refusal

Analysis = dict[int, tuple[int, int]]  # by part of speech: the word's position and its row


class PaperMethod:
    """With `composes` false, each word is translated alone."""

    def __init__(self, direction: Direction, composes: bool) -> None:
        self._direction, self._composes = direction, composes
        self._sources, self._targets = (
            {pos: Vocabulary(direction.arrays, language.code, pos) for pos in (ADJ, NOUN)}
            for language in (direction.source, direction.target)
        )

    def translate(self, phrases: Sequence[str], top: int, explain: bool) -> list[Result]:
        results: dict[int, Result] = {}
        groups: dict[tuple[int, ...], dict[int, Analysis]] = {}
        for index, phrase in enumerate(phrases):
            try:
                analysis = self._analyse([token.lower() for token in plain_words(phrase)])
                groups.setdefault(tuple(sorted(analysis, reverse=True)), {})[index] = analysis
            except Refusal as refusal:
                results[index] = Result(phrase, refusal.status, (), refusal.reason)
        for tags, analyses in groups.items():
            vectors = [self._sources[pos].rows([found[pos][1] for found in analyses.values()]) for pos in tags]
            if self._composes and len(tags) == 2:
                vectors = list(decompose(compose(vectors[0], vectors[1], self._functions[0]), self._functions[1]))
            nearest = [self._nearest(pos, parts, top) for pos, parts in zip(tags, vectors, strict=True)]
            for at, (index, analysis) in enumerate(analyses.items()):
                lists = [list(zip(rows[at].tolist(), cosines[at].tolist(), strict=True)) for rows, cosines in nearest]
                best = sorted(product(*lists), key=lambda words: -sum(cosine for _, cosine in words))[:top]
                results[index] = Result(phrases[index], "ok", self._write(analysis, tags, best, explain))
        return [results[index] for index in range(len(phrases))]

    def _nearest(self, pos: int, vectors: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
        places, cosines = top_k(unit(vectors), self._targets[pos].searched_vectors, top)
        return self._targets[pos].searched[places], cosines

    @cached_property
    def _functions(self) -> list[np.ndarray]:
        return [self._direction.arrays[f"AN.{name}"].astype(np.float32) for name in ("composition", "reversal")]

    def _analyse(self, words: list[str]) -> Analysis:
        if len(words) > 2:
            raise Refusal("unsupported", "this method takes one word, or an adjective and a noun")
        rows = [{pos: row for pos, own in self._sources.items() if (row := own.words.find(w)) >= 0} for w in words]
        for word, found in zip(words, rows, strict=True):
            if not found:
                raise Refusal(
                    "unknown-word", f"{word!r} has no vector as a noun or an adjective; try the method 'best'"
                )
        after, before = self._direction.source.usage.link_counts[[ADJECTIVE_AFTER, ADJECTIVE_BEFORE]]
        orders = {(NOUN,): 1, (ADJ,): 1} if len(words) == 1 else {(NOUN, ADJ): after, (ADJ, NOUN): before}
        scores = {
            tags: log(count)
            + sum(int(self._sources[p].counts[row[p]]) for p, row in zip(tags, rows, strict=True)) / STEPS
            for tags, count in orders.items()
            if count >= 1 and all(pos in row for pos, row in zip(tags, rows, strict=True))
        }
        if not scores:
            raise Refusal("unsupported", "this method takes an adjective and a noun; try the method 'best'")
        return {pos: (at, rows[at][pos]) for at, pos in enumerate(max(scores, key=scores.__getitem__))}

    def _write(
        self, analysis: Analysis, tags: tuple[int, ...], best: list[tuple[tuple[int, float], ...]], explain: bool
    ) -> tuple[Translation, ...]:
        """The confidence is the mean of the words' cosines; a softmax of it stands in for p(target | source)."""
        order = tags[::-1] if usually_follows(self._direction.target) else tags
        alignment = tuple(sorted((analysis[pos][0], at) for at, pos in enumerate(order)))
        cosines = np.array([[cosine for _, cosine in words] for words in best])
        shares = np.exp(20 * cosines.sum(axis=1))
        translations = []
        for words, own, share in zip(best, cosines, shares / shares.sum(), strict=True):
            forms = {pos: self._targets[pos].words[row] for pos, (row, _) in zip(tags, words, strict=True)}
            names = ("adjective cosine" if pos == ADJ else "noun cosine" for pos in tags)
            evidence = dict(zip(names, own.round(2).tolist(), strict=True)) if explain else None
            text, confidence = " ".join(forms[pos] for pos in order), round(max(float(own.mean()), 0.0), 4)
            translations.append(
                Translation(text, forms.get(ADJ), forms.get(NOUN), confidence, float(share), alignment, evidence)
            )
        return tuple(translations)


def usually_follows(language: Language) -> bool:
    return bool(language.usage.link_counts[ADJECTIVE_AFTER] > language.usage.link_counts[ADJECTIVE_BEFORE])

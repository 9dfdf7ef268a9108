"""Spelling correspondences between two languages (positional, posizionale), learned from dictionary pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

# Letters to the left and right that a rule looks at. Each context refines the one before it.
_CONTEXTS = ((0, 0), (0, 1), (1, 1), (1, 2), (1, 3), (2, 3), (2, 4), (3, 5))
_MARGIN = 5
_LEAST_SIMILARITY = 0.55
_LEAST_PROBABILITY = 0.002
_FREAK_SHARE = 0.008
_BEAM = 24
_CHANCE = itemgetter(1)


class Speller:
    """`rules` maps a letter in its context to what it may become, with probabilities."""

    def __init__(self, rules: Mapping[str, Any]) -> None:
        self.rules = rules

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str, int]]) -> "Speller":
        """From (source lemma, target lemma, part of speech). Pairs that look unalike are passed over."""
        words = [_rewritings(*pair) for pair in _most_alike(pairs)]
        # A pair that needs a freak rewriting is alike by chance, or is badly aligned.
        usual = Counter((padded[at : at + 2], output) for word in words for padded, at, output in word)
        totals = Counter(padded[at : at + 2] for word in words for padded, at, _ in word)

        def is_usual(padded: str, at: int, output: str) -> bool:
            context = padded[at : at + 2]
            return output == padded[at] or usual[context, output] > _FREAK_SHARE * totals[context] + 1

        events = [event for word in words if all(is_usual(*event) for event in word) for event in word]
        rules: dict[str, dict[str, float]] = {}
        for depth in range(len(_CONTEXTS)):
            counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
            for padded, position, output in events:
                wider = _context(padded, position, depth - 1) if depth else ""
                counts[_context(padded, position, depth), wider][output] += 1
            for (context, wider), outputs in counts.items():
                if outputs.total() >= 3 or not depth:
                    rules[context] = _interpolate(outputs, rules.get(wider, {}))
            # A context that leaves no doubt needs no refining.
            unsure = {context for context, _ in counts if max(rules.get(context, {"": 1}).values()) < 0.99}
            events = [event for event in events if _context(event[0], event[1], depth) in unsure]
        return cls(rules)

    def spell(self, lemma: str, pos: int) -> list[tuple[str, float]]:
        """Likely spellings in the other language with their probabilities, likeliest first."""
        padded, beam = _pad(lemma, pos), {"": 1.0}
        rule = self.rules.get
        for position in range(_MARGIN, _MARGIN + len(lemma) + 1):
            outputs = {padded[position] if position < _MARGIN + len(lemma) else "": 1.0}
            for left, right in _CONTEXTS:
                narrower = rule(padded[position - left : position + right + 1])  # `_context`, without the call
                if narrower is None:
                    break
                outputs = narrower
            grown: dict[str, float] = {}
            for start, probability in beam.items():
                for output, chance in outputs.items():
                    if (joint := probability * chance) > _LEAST_PROBABILITY:
                        grown[start + output] = grown.get(start + output, 0) + joint
            beam = grown if len(outputs) == 1 else dict(sorted(grown.items(), key=_CHANCE, reverse=True)[:_BEAM])
        return list(beam.items())


def _pad(lemma: str, pos: int) -> str:
    return "^" * _MARGIN + lemma + str(pos) * (_MARGIN + 1)


def _context(padded: str, position: int, depth: int) -> str:
    left, right = _CONTEXTS[depth]
    return padded[position - left : position + right + 1]  # each depth has a length of its own


def _most_alike(pairs: Iterable[tuple[str, str, int]]) -> list[tuple[str, str, int]]:
    """For each source, the translation that looks most like it, if any does."""
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    best: dict[tuple[str, int], tuple[float, str]] = {}
    for source, target, pos in pairs:
        if (similarity := normalized_similarity(source, target)) >= _LEAST_SIMILARITY:
            best[source, pos] = max(best.get((source, pos), (0, "")), (similarity, target))
    return [(source, target, pos) for (source, pos), (_, target) in best.items()]


def _rewritings(source: str, target: str, pos: int) -> list[tuple[str, int, str]]:
    """What each letter, and the word's end, became."""
    from rapidfuzz.distance import Levenshtein

    outputs, added = [*source, ""], [""] * (len(source) + 1)
    for edit in Levenshtein.editops(source, target):
        if edit.tag == "insert":
            added[edit.src_pos] += target[edit.dest_pos]
        else:
            outputs[edit.src_pos] = target[edit.dest_pos] if edit.tag == "replace" else ""
    padded = _pad(source, pos)
    return [(padded, _MARGIN + at, added[at] + output) for at, output in enumerate(outputs)]


def _interpolate(counts: Counter[str], wider: Mapping[str, float]) -> dict[str, float]:
    """Witten-Bell smoothing towards the wider context."""
    spare = 0.5 * len(counts) if wider else 0
    total = counts.total() + spare
    shares = {output: (counts[output] + spare * wider.get(output, 0)) / total for output in sorted({*counts, *wider})}
    return {output: round(share, 2) for output, share in shares.items() if share >= 0.015}

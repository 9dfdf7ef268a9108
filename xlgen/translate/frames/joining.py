"""Joins the translations of conjuncts, saying once what they share.

`diritti economici` and `diritti sociali` become `diritti economici e sociali`. If the two have different words for what
they share, both are given in full, which is never wrong in meaning.
"""

from collections.abc import Sequence
from itertools import product
from math import log, prod
from operator import itemgetter
from typing import NamedTuple

from xlgen.languages.conventions import conventions_of
from xlgen.languages.elision import Elision
from xlgen.model.phrases import Language
from xlgen.translate.engine import Ranked
from xlgen.translate.frames.coordination import Plan
from xlgen.translate.frames.drafts import Draft, Piece, append_marks, draft_of

# What is left of the probability of a wording that says a shared word twice, or translates two conjuncts alike; and
# of one whose conjuncts differ in how they word what they share.
_CLUMSY, _UNLIKE = 0.01, 0.15
_MOST_COMBINATIONS = 16
_LEAST_ODDS = 0.1  # against the best, of a combination that counts towards the total
Rows = Sequence[Sequence[Piece]]


class _Edge(NamedTuple):
    """How many pieces at one end of each conjunct need be said but once, and whether they are the same in all."""

    sizes: list[int]
    is_alike: bool = True


class Joiner:
    def __init__(self, target: Language) -> None:
        self._markers = {
            spelling + end: marker for spelling, marker in target.grammar.markers.items() for end in ("", "'")
        }
        self._head_is_last = target.grammar.compounds_precede
        self._elision = Elision(target.grammar, conventions_of(target.code))

    def join(self, plan: Plan, choices: Sequence[Sequence[Ranked]], top: int) -> list[Draft]:
        """`choices` has the translations of each of the plan's phrases, best first. So has the result.

        Runners-up do not count towards the total, so that the best is the same whatever `top` is.
        """
        width = max(int(_MOST_COMBINATIONS ** (1 / len(choices)) + 1e-9), 1)
        choices = [each[:width] for each in choices]
        probabilities = map(prod, product(*([ranked.probability for ranked in each] for each in choices)))
        combinations = sorted(zip(probabilities, product(*choices), strict=True), key=itemgetter(0), reverse=True)
        found: dict[str, Draft] = {}
        best = total = 0.0
        shares_value = any(token.word and token.word.forms for token in (*plan.prefix, *plan.suffix))
        for probability, members in combinations:
            counts = probability >= _LEAST_ODDS * best
            if not counts and len(found) >= top:
                break
            joined = self._join(plan, list(members), probability)
            if joined.features["is_clumsy"] and shares_value:
                continue  # a number or a placeholder is never said twice
            earlier = found.setdefault(joined.text, joined)
            if counts:
                earlier.probability += joined.probability * (earlier is not joined)
                best, total = max(best, joined.probability), total + joined.probability
        for draft in found.values():
            draft.probability = min(draft.probability / total, 1.0)
            draft.features["joined_share"] = log(draft.probability)
        return sorted(found.values(), key=lambda draft: -draft.probability)

    def _join(self, plan: Plan, members: list[Ranked], probability: float) -> Draft:
        shared = {token.start for token in (*plan.prefix, *plan.suffix)}
        rows = [draft_of(member).pieces for member in members]
        # A head can be shared only if the conjuncts' own words agree with it alike.
        unshareable = {m.rendered.noun for m in members} if len({m.rendered.cell for m in members}) > 1 else set()
        start = self._shared_edge(rows, shared, unshareable, is_start=True)
        rests = [row[size:][::-1] for row, size in zip(rows, start.sizes, strict=True)]
        end = self._shared_edge(rests, shared, unshareable, is_start=False)
        cores = [rest[size:][::-1] for rest, size in zip(rests, end.sizes, strict=True)]

        pieces = [*rows[0][: start.sizes[0]], *cores[0]]
        for joiner, sources, core in zip(plan.joiners, plan.joiner_sources, cores[1:], strict=True):
            conjunction = joiner.strip()
            append_marks(pieces, joiner.replace(conjunction, self._elision.before(conjunction, core[0].text)), sources)
            pieces += core
        pieces += rests[-1][: end.sizes[-1]][::-1]

        is_clumsy = self._is_clumsy(plan, cores, shared)
        is_parallel = not shared or len({row[min(start.sizes)].text in self._markers for row in rows}) == 1
        probability *= _CLUMSY**is_clumsy * _UNLIKE ** (not (start.is_alike and end.is_alike and is_parallel))
        features = {
            "conjuncts": len(members) - 1,
            "plan": log(plan.probability),
            "shares": bool(shared),
            "is_clumsy": is_clumsy,
        }
        return Draft(pieces, members, probability, features)

    def _is_clumsy(self, plan: Plan, cores: Rows, shared: set[int]) -> bool:
        repeats = (
            sum(any(_is_shared(p, shared) and p.text not in self._markers for p in core) for core in cores)
            if shared
            else 0
        )
        texts = {tuple([piece.text for piece in core]) for core in cores}
        return repeats > 1 or len(texts) < len({tuple([token.text for token in each]) for each in plan.conjuncts})

    def _shared_edge(self, rows: Rows, shared: set[int], unshareable: set[str | None], is_start: bool) -> _Edge:
        nothing = _Edge([0] * len(rows))
        if not shared:
            return nothing
        sizes = [self._edge_size(row, shared, is_start) for row in rows]
        alike = self._same_words(rows, shared, min(sizes) if is_start and not self._head_is_last else None)
        if alike >= max(sizes):
            has_content = any(piece.text not in self._markers for piece in rows[0][:alike])
            return _Edge([alike] * len(rows)) if has_content or is_start else nothing
        # A shared modifier may differ in agreement or wording, and one of its translations does for all.
        edges = [row[:size] for row, size in zip(rows, sizes, strict=True)]
        sources = {frozenset(token.start for piece in edge for token in piece.sources) for edge in edges}
        if len(sources) > 1 or not all(sizes) or any(piece.text in unshareable for edge in edges for piece in edge):
            return nothing
        stems = {tuple(piece.text[:-1].rstrip("h") for piece in edge) for edge in edges}
        return _Edge(sizes, len(stems) == 1)

    def _same_words(self, rows: Rows, shared: set[int], last_article: int | None) -> int:
        """How many pieces open all rows alike. Past `last_article`, each keeps its own: del collo e del tronco."""
        for at, pieces in enumerate(zip(*(row[:-1] for row in rows), strict=False)):
            marker = self._markers.get(pieces[0].text)
            is_common = marker or all(any(token.start in shared for token in piece.sources) for piece in pieces)
            is_own_article = marker and marker.article and last_article is not None and at >= last_article
            if not is_common or is_own_article or any(piece.text != pieces[0].text for piece in pieces):
                return at
        return min(map(len, rows)) - 1

    def _edge_size(self, row: Sequence[Piece], shared: set[int], is_start: bool) -> int:
        """The run of shared words, with the prepositions and articles that stand before each."""
        size = 0
        for at, piece in enumerate(row[:-1]):
            is_marker = piece.text in self._markers
            if not is_marker and not _is_shared(piece, shared):
                break
            if not is_marker or (size and not is_start):
                size = at + 1
        return size


def _is_shared(piece: Piece, shared: set[int]) -> bool:
    return bool(piece.sources) and shared.issuperset([token.start for token in piece.sources])

"""Joins the translations of conjuncts, saying once what they share.

`diritti economici` and `diritti sociali` become `diritti economici e sociali`. If the two have different words for what
they share, both are given in full, which is never wrong in meaning.
"""

from collections.abc import Sequence
from itertools import product
from math import log, prod

from xlgen.languages.conventions import conventions_of
from xlgen.languages.elision import Elision
from xlgen.model.phrases import Language
from xlgen.translate.frames.coordination import Plan
from xlgen.translate.frames.drafts import Draft, Piece, append_marks

_UNSHARED = 0.01  # what is left of the probability of a wording that says a shared word twice
_UNLIKE = 0.15  # and of one whose conjuncts differ in how they word it
_REPEATED = 0.01  # and of one that gives two conjuncts the same translation
_MOST_COMBINATIONS = 64


class Joiner:
    def __init__(self, target: Language) -> None:
        self._markers, self._head_is_last = target.grammar.markers, target.grammar.compounds_precede
        self._elision = Elision(target.grammar, conventions_of(target.code))

    def join(self, plan: Plan, choices: Sequence[Sequence[Draft]]) -> list[Draft]:
        """`choices` has the translations of each of the plan's phrases, best first. So has the result."""
        width = max(int(_MOST_COMBINATIONS ** (1 / len(choices)) + 1e-9), 1)
        found: dict[str, Draft] = {}
        for drafts in product(*(each[:width] for each in choices)):
            joined = self._join(plan, drafts)
            if earlier := found.get(joined.text):
                joined.probability += earlier.probability
                joined.members = earlier.members
            found[joined.text] = joined
        total = sum(draft.probability for draft in found.values())
        for draft in found.values():
            draft.probability /= total
            draft.features["joined_share"] = log(draft.probability)
        return sorted(found.values(), key=lambda draft: -draft.probability)

    def _join(self, plan: Plan, drafts: Sequence[Draft]) -> Draft:
        shared = {token.start for token in (*plan.prefix, *plan.suffix)}
        rows = [draft.pieces for draft in drafts]
        cells = {draft.members[0].rendered.cell for draft in drafts}
        heads = {draft.members[0].rendered.noun for draft in drafts}
        starts, is_start_alike = self._shared_edge(rows, shared, heads, cells, is_start=True)
        rests = [row[start:][::-1] for row, start in zip(rows, starts, strict=True)]
        ends, is_end_alike = self._shared_edge(rests, shared, heads, cells, is_start=False)
        cores = [row[start : len(row) - end] for row, start, end in zip(rows, starts, ends, strict=True)]
        pieces = [*rows[0][: starts[0]], *cores[0]]
        for joiner, sources, core in zip(plan.joiners, plan.joiner_sources, cores[1:], strict=True):
            append_marks(
                pieces, joiner.replace(joiner.strip(), self._elision.before(joiner.strip(), core[0].text)), sources
            )
            pieces += core
        pieces += rows[-1][len(rows[-1]) - ends[-1] :]
        is_unshared = (
            sum(any(_is_shared(piece, shared) and not self._is_function(piece) for piece in core) for core in cores) > 1
        )
        is_repeated = len({tuple(piece.text for piece in core) for core in cores}) < len(
            {tuple(token.text for token in each) for each in plan.conjuncts}
        )
        probability = prod(draft.probability for draft in drafts) * _UNSHARED**is_unshared * _REPEATED**is_repeated
        features = {
            "conjuncts": len(drafts) - 1,
            "plan": log(plan.probability),
            "shares": bool(shared),
            "is_clumsy": is_unshared or is_repeated,
        }
        # Conjuncts that start alike, both with a preposition or both without, read better.
        is_parallel = not shared or len({self._is_function(row[min(starts)]) for row in rows}) == 1
        members = [member for draft in drafts for member in draft.members]
        return Draft(
            pieces, members, probability * _UNLIKE ** (not (is_start_alike and is_end_alike and is_parallel)), features
        )

    def _shared_edge(
        self,
        rows: Sequence[Sequence[Piece]],
        shared: set[int],
        heads: set[str | None],
        cells: set[int | None],
        is_start: bool,
    ) -> tuple[list[int], bool]:
        """How many pieces at the start of each row need be said but once, and whether they are the same in all."""
        if not shared:
            return [0] * len(rows), True
        sizes = [self._edge_size(row, shared, is_start) for row in rows]
        edges = [row[:size] for row, size in zip(rows, sizes, strict=True)]
        alike = 0
        while all(alike < len(row) - 1 for row in rows) and len({row[alike].text for row in rows}) == 1:
            piece = rows[0][alike]
            marker = self._markers.get(piece.text.rstrip("'")) if self._is_function(piece) else None
            is_common = all(
                self._is_function(row[alike]) or any(t.start in shared for t in row[alike].sources) for row in rows
            )
            if not is_common or (
                is_start and marker and marker.article and alike >= min(sizes) and not self._head_is_last
            ):
                break  # each conjunct keeps its article: del collo e del tronco
            alike += 1
        if alike >= max(sizes):
            has_content = any(_is_shared(piece, shared) or not self._is_function(piece) for piece in rows[0][:alike])
            return [alike * (has_content or is_start)] * len(rows), True
        # A shared modifier may differ in agreement or wording, and one of its translations does for all.
        sources = {frozenset(token.start for piece in edge for token in piece.sources) for edge in edges}
        has_head = any(piece.text in heads for edge in edges for piece in edge)
        if len(sources) == 1 and all(sizes) and not (has_head and len(cells) > 1):
            stems = {tuple(piece.text[:-1].rstrip("h") for piece in edge) for edge in edges}
            return sizes, len(stems) == 1
        return [0] * len(rows), True

    def _edge_size(self, row: Sequence[Piece], shared: set[int], is_start: bool) -> int:
        """The run of shared words, with the prepositions and articles that stand before each."""
        size = 0
        for at, piece in enumerate(row[:-1]):
            if not self._is_function(piece) and not _is_shared(piece, shared):
                break
            if not self._is_function(piece) or (size and not is_start):
                size = at + 1
        return size

    def _is_function(self, piece: Piece) -> bool:
        return piece.text.rstrip("'") in self._markers


def _is_shared(piece: Piece, shared: set[int]) -> bool:
    return bool(piece.sources) and all(token.start in shared for token in piece.sources)

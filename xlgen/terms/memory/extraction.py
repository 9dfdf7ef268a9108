"""How a memory translates each of its terms.

A term's links point at a stretch of the translation, which may be too short: `invoice` is linked to `documento` alone
in `documento di vendita`. So each occurrence offers its stretch, and longer ones that take in unlinked words. A longer
one is chosen when it keeps coming back with that term.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xlgen.terms.memory.aligning import BREAK, CONTENT, JOINT, Side, Token
from xlgen.terms.memory.store import MAX_TERM_WORDS, Variant

_LONGEST_WORDING = 8
_MOST_ADDED_WORDS = 2  # on each side
_HABIT = 0.7  # the share of a stretch's occurrences in which a longer one must stand
_LARGE_MEMORY = 20_000  # segments; beyond it, a term must occur twice
_MOST_VARIANTS = 8

Words = tuple[Token, ...]


class _Offer(NamedTuple):
    """What an occurrence of `term` may be translated by, shortest first. `unlinked` counts the term's loose words."""

    term: Words
    stretches: tuple[Words, ...]
    unlinked: int


def extract_terms(
    source: Side, target: Side, links: Sequence[Sequence[tuple[int, int]]]
) -> Iterator[tuple[str, list[Variant]]]:
    """Each term's lemmas, with its wordings."""
    is_large = len(links) > _LARGE_MEMORY
    totals = Counter(key for line in source.lines for key, _, _ in _spans(line, source)) if is_large else {}
    segments: dict[str, dict[_Offer, list[int]]] = defaultdict(dict)
    for number, (line, translation, line_links) in enumerate(zip(source.lines, target.lines, links, strict=True)):
        for key, start, end in _spans(line, source):
            if totals.get(key) != 1 and (offer := _offer(line, translation, line_links, start, end)):
                segments[key].setdefault(offer, []).append(number)
    while segments:
        key, offers = segments.popitem()
        if variants := _variants(offers, source):
            yield key, variants


def _spans(line: Sequence[Token], side: Side) -> Iterator[tuple[str, int, int]]:
    """The lemmas, start and end of each run of words that may be a term."""
    grammar, verb_share = side.vocabulary.grammar, side.vocabulary.verb_share
    for start, first in enumerate(line):
        if first.kind != CONTENT:
            continue
        key = first.lemma
        yield key, start, start + 1
        if not grammar.compounds_precede and verb_share(first.word) == 1:
            continue
        for end in range(start + 1, min(start + MAX_TERM_WORDS, len(line))):
            token = line[end]
            if token.kind == BREAK or (
                token.kind == JOINT and grammar.compounds_precede and token.lemma != grammar.genitive
            ):
                break
            key = f"{key} {token.lemma}"
            if token.kind == CONTENT and not (grammar.compounds_precede and verb_share(token.word) == 1):
                yield key, start, end + 1


def _offer(
    line: Sequence[Token], translation: Sequence[Token], links: Sequence[tuple[int, int]], start: int, end: int
) -> _Offer | None:
    term = tuple(line[start:end])
    inside = [place for at, place in links if start <= at < end]
    size = sum([token.kind == CONTENT for token in term])
    if len(links) == len(inside) and size == sum([token.kind == CONTENT for token in line]):
        # The term is all that the segment says, so it needs no links.
        places = [at for at, token in enumerate(translation) if token.kind == CONTENT]
        is_bare = all(token.kind == CONTENT or not token.word.isalpha() for token in (*line[:start], *line[end:]))
        if is_bare and places and _is_unbroken(whole := translation[places[0] : places[-1] + 1]):
            return _Offer(term, (tuple(whole),), 0)
    if not inside:
        return None
    first, last = min(inside), max(inside)
    taken = {place for at, place in links if not start <= at < end}
    if not taken.isdisjoint(range(first, last + 1)) or not _is_unbroken(translation[first : last + 1]):
        return None
    stretches = [
        tuple(translation[left : right + 1])
        for left in _reach(translation, first, -1, taken)
        for right in _reach(translation, last, 1, taken)
        if right - left < _LONGEST_WORDING
    ]
    return _Offer(term, tuple(sorted(stretches, key=len)), size - len(inside))


def _is_unbroken(tokens: Sequence[Token]) -> bool:
    return len(tokens) <= _LONGEST_WORDING and all(token.kind != BREAK for token in tokens)


def _reach(translation: Sequence[Token], edge: int, step: int, taken: set[int]) -> list[int]:
    """`edge`, and the unlinked content words beyond it."""
    edges, at = [edge], edge + step
    while 0 <= at < len(translation) and at not in taken and translation[at].kind != BREAK:
        if translation[at].kind == CONTENT:
            edges.append(at)
            if len(edges) > _MOST_ADDED_WORDS:
                break
        at += step
    return edges


def _variants(offers: dict[_Offer, list[int]], source: Side) -> list[Variant]:
    """The wordings of one term, the commonest first."""
    support: Counter[str] = Counter()
    for offer, segments in offers.items():
        for stretch in offer.stretches:
            support[_lemmas(stretch)] += len(segments)
    forms: dict[str, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    for offer, segments in offers.items():
        if stretch := _choose(offer, support):
            forms[_lemmas(stretch)].setdefault((_written(offer.term), _written(stretch)), []).extend(segments)
    variants = []
    for written in forms.values():
        by_use = sorted(written, key=lambda pair: -len(written[pair]))
        commonest = dict(reversed(by_use))  # for each form of the term
        pairs = [pair for pair in by_use if commonest[pair[0]] == pair[1]][:2]
        shown = [(*pair, _example(written[pair], source)) for pair in pairs]
        variants.append(Variant(sum(map(len, written.values())), shown))
    return sorted(variants, key=lambda variant: (-variant.count, variant.forms))[:_MOST_VARIANTS]


def _choose(offer: _Offer, support: Counter[str]) -> Words | None:
    shortest = offer.stretches[0]
    needed = max(2, _HABIT * support[_lemmas(shortest)])
    habits = [stretch for stretch in offer.stretches if support[_lemmas(stretch)] >= needed]
    if len(habits) > 1 or not offer.unlinked:
        return habits[-1] if habits else shortest
    # The term's unlinked words are likely to be those that are unlinked beside its translation.
    wanted = _size(shortest) + offer.unlinked
    fitting = [stretch for stretch in offer.stretches if _size(stretch) == wanted]
    if len(fitting) == 1:
        return fitting[0]
    return habits[0] if habits and not fitting else None


def _example(segments: list[int], source: Side) -> int:
    """The segment that is nearest to eight words long."""
    return min(segments, key=lambda number: abs(len(source.lines[number]) - 8))


def _size(words: Words) -> int:
    return sum([token.kind == CONTENT for token in words])


def _lemmas(words: Words) -> str:
    return " ".join([token.lemma for token in words])


def _written(words: Words) -> str:
    return " ".join([token.text for token in words]).replace("' ", "'")

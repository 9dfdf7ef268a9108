"""How a memory translates each term: of the stretches that its occurrences offer, those that keep coming back."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from xlgen.terms.memory.aligning import BREAK, CONTENT, JOINT, Side, Token
from xlgen.terms.memory.store import MAX_TERM_WORDS, Variant
from xlgen.terms.memory.stretches import AlignedSegment, Offer, Words

_HABIT = 0.7  # the share of a stretch's occurrences in which a longer one must stand
# In ranking wordings, an occurrence counts for less if a word of the term has no link, or nothing to show for it.
_GUESS_WEIGHT, _PARTIAL_WEIGHT = 0.9, 0.4
_LARGE_MEMORY = 20_000  # segments; beyond it, a term must occur twice
_MOST_VARIANTS = 8


def extract_terms(
    source: Side, target: Side, links: Sequence[Sequence[tuple[int, int]]]
) -> Iterator[tuple[str, list[Variant]]]:
    """Each term's lemmas, with its wordings."""
    is_large = len(links) > _LARGE_MEMORY
    totals = Counter(key for line in source.lines for key, _, _ in _spans(line, source)) if is_large else {}
    segments: dict[str, dict[Offer, list[int]]] = defaultdict(dict)
    for number, line in enumerate(source.lines):
        segment = AlignedSegment(source, target, number, links[number])
        for key, start, end in _spans(line, source):
            if totals.get(key) != 1 and (offer := segment.offer(start, end)):
                segments[key].setdefault(offer, []).append(number)
    joints = {token.lemma for token in target.tokens.values() if token.kind == JOINT}
    while segments:
        key, offers = segments.popitem()
        if variants := _variants(offers, source, joints):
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


def _variants(offers: dict[Offer, list[int]], source: Side, joints: set[str]) -> list[Variant]:
    """The wordings of one term, the commonest first."""
    support: Counter[str] = Counter()
    for offer, segments in offers.items():
        for stretch in offer.stretches:
            support[_lemmas(stretch)] += len(segments)
    forms: dict[str, dict[tuple[str, str], list[int]]] = defaultdict(dict)
    weights: dict[str, float] = defaultdict(float)
    for offer, segments in offers.items():
        if stretch := _choose(offer, support):
            is_partial = not offer.is_linked and stretch == offer.stretches[0]
            weight = _PARTIAL_WEIGHT if is_partial else 1 if offer.is_linked else _GUESS_WEIGHT
            weights[_lemmas(stretch)] += weight * len(segments)
            forms[_lemmas(stretch)].setdefault((_written(offer.term), _written(stretch)), []).extend(segments)
    variants = []
    commoner: list[set[str]] = []
    for lemmas, written in sorted(forms.items(), key=lambda item: -weights[item[0]]):
        # A part of a commoner wording is the same wording, with a link missed or a word left understood.
        words = set(lemmas.split(" ")) - joints
        if any(words < other for other in commoner):
            continue
        commoner.append(words)
        by_use = sorted(written, key=lambda pair: -len(written[pair]))
        commonest = dict(reversed(by_use))  # for each form of the term
        pairs = [pair for pair in by_use if commonest[pair[0]] == pair[1]][:2]
        shown = [(*pair, _example(written[pair], source)) for pair in pairs]
        variants.append(Variant(sum(map(len, written.values())), shown))
    return variants[:_MOST_VARIANTS]


def _choose(offer: Offer, support: Counter[str]) -> Words:
    shortest = offer.stretches[0]
    needed = max(2, _HABIT * support[_lemmas(shortest)])
    habits = [stretch for stretch in offer.stretches if support[_lemmas(stretch)] >= needed]
    if len(habits) > 1 or offer.is_linked:
        return habits[-1] if habits else shortest
    return offer.guess or (habits[0] if habits and len(offer.stretches) == 1 else ())


def _example(segments: list[int], source: Side) -> int:
    """The segment that is nearest to eight words long."""
    return min(segments, key=lambda number: abs(len(source.lines[number]) - 8))


def _lemmas(words: Words) -> str:
    return " ".join([token.lemma for token in words])


def _written(words: Words) -> str:
    return " ".join([token.text for token in words]).replace("' ", "'")

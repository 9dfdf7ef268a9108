"""From aligned labels to the arrays of a `ConstructionTable`."""

from collections.abc import Sequence

import numpy as np

from xlgen.constructions.aligning import AlignedLabels, Side, align_labels
from xlgen.constructions.counting import ConstructionCounts
from xlgen.constructions.hashing import combine
from xlgen.constructions.tables import CLOSINGS, OPENINGS, ConstructionTable, ProbabilityTable, has_table
from xlgen.constructions.words import PREFIX, LabelLanguage
from xlgen.corpus.ngrams import train_ngrams
from xlgen.corpus.vocabulary import BEGIN, END, MARKERS, unflatten
from xlgen.formats.strings import StringTable
from xlgen.model.phrases import Direction
from xlgen.ragged import expand

_LEAST_LINK = 0.2
_LEAST_PAIR_PROBABILITY = 0.004
_MOST_PAIRS = 60_000  # of a client's memory; the shortest are kept
_MOST_RULES = 1_000_000


def learn_constructions(pairs: Sequence[tuple[str, str]], direction: Direction) -> dict[str, np.ndarray]:
    """A client's tables, for both directions. There are none if the model does not translate labels."""
    name = f"{PREFIX}.{direction.name}"
    if not has_table(direction.arrays, name):
        return {}
    source, target = (LabelLanguage(language, direction.arrays) for language in (direction.source, direction.target))
    shortest = sorted(pairs, key=lambda pair: len(pair[0]))[:_MOST_PAIRS]
    aligned = align_labels(shortest, source, target, ConstructionTable(direction.arrays, name))
    if aligned is None:
        return {}
    rows = np.arange(len(aligned.links))
    return pack_memory(aligned, rows) | pack_memory(aligned.reversed(), rows)


def table_name(aligned: AlignedLabels) -> str:
    return f"{PREFIX}.{aligned.source.language.code}-{aligned.target.language.code}"


def pack_memory(aligned: AlignedLabels, rows: np.ndarray) -> dict[str, np.ndarray]:
    """The table of one client, whose pairs are `rows`."""
    counts = ConstructionCounts(aligned, rows, np.zeros(len(rows), np.intp))
    name = table_name(aligned)
    is_command = [
        side.facts.is_command[[side.sentences[row][1] for row in rows]] for side in (aligned.source, aligned.target)
    ]
    return {
        **counts.pack(np.ones(1, bool), 1, _MOST_RULES, name),
        **pack_statistics(aligned, rows, 1),
        **_pack_companions(aligned, rows, f"{name}.companions"),
        f"{name}.command_share": np.array(np.logical_and(*is_command).mean()),
    }


def pack_statistics(aligned: AlignedLabels, rows: np.ndarray, min_count: int) -> dict[str, np.ndarray]:
    """All of a table but its constructions. N-grams seen less than `min_count` times are left out."""
    name, target = table_name(aligned), aligned.target
    content_stems = target.facts.stem * target.facts.is_content
    return {
        **pack_ngrams(target, rows, target.facts.general, (1, min_count, 2 * min_count - 1), f"{name}.ngrams"),
        **pack_ngrams(target, rows, content_stems, (1, min_count), f"{name}.content"),
        **pack_ngrams(target, rows, target.facts.word_class, (1, 1, 3 * min_count - 2), f"{name}.classes"),
        **_pack_word_pairs(aligned, rows, f"{name}.word_pairs"),
        **StringTable.pack(target.capitalised(rows), f"{name}.capitalised"),
    }


def pack_ngrams(
    side: Side, rows: np.ndarray, hashes: np.ndarray, min_counts: Sequence[int], name: str
) -> dict[str, np.ndarray]:
    """A Kneser-Ney model over `hashes` (words,), where 0 skips a word. Each order has its least count."""
    hashes = hashes[side.as_target]
    symbols, numbers = np.unique(np.concatenate((OPENINGS, CLOSINGS, hashes)), return_inverse=True)
    numbers += len(MARKERS)
    openings, closings, words = np.split(numbers, [len(OPENINGS), 2 * len(OPENINGS)])
    words[hashes == 0] = 0
    text, owners = side.text(rows)
    opens, closes = text == BEGIN, text == END
    text = words[text]
    text[opens], text[closes] = openings[side.endings[rows]], closings[side.endings[rows]]
    text, owners = text[text > 0], owners[text > 0]
    sentences = unflatten(text, owners.searchsorted(np.arange(len(rows) + 1)))
    model = train_ngrams(sentences, len(MARKERS) + len(symbols), len(min_counts))

    # The automaton's records become hashes, an order at a time.
    parents = np.append(0, expand(model["children"], model["children_end"] - model["children"])[0])
    probabilities, backoffs = np.exp(model["log_chance"]), np.exp(model["log_backoff"])
    discounted = np.where(
        parents > 0, probabilities - backoffs[parents] * probabilities[model["suffix"]], probabilities
    )
    record_symbols = np.append(np.zeros(len(MARKERS), np.uint64), symbols)[model["symbol"]]
    text = np.append(np.zeros(len(MARKERS), np.uint64), symbols)[text]
    ngrams, is_kept, seen = (
        np.zeros(len(model), np.uint64),
        np.zeros(len(model), bool),
        np.zeros(len(text) + 1, np.uint64),
    )
    level = np.zeros(1, np.intp)
    for size, min_count in enumerate(min_counts):
        level = expand(model["children"][level], (model["children_end"] - model["children"])[level])[1]
        ngrams[level] = combine(ngrams[parents[level]], record_symbols[level])
        seen = combine(seen[:-1], text[size:])
        distinct, counts = np.unique(seen, return_counts=True)
        is_kept[level] = np.isin(ngrams[level], distinct[counts >= min_count])
    backoffs += np.bincount(parents, discounted * ~is_kept, len(model))  # What is left out falls to the shorter n-gram.
    return ProbabilityTable.pack(ngrams[is_kept], discounted[is_kept], backoffs[is_kept], name)


def _pack_word_pairs(aligned: AlignedLabels, rows: np.ndarray, name: str) -> dict[str, np.ndarray]:
    """p(target stem | source stem) and the reverse, from the expected counts of links."""
    sides = aligned.source, aligned.target
    texts = [side.text(rows)[0] for side in sides]
    heights, widths = np.array([aligned.links[row].shape for row in rows]).T
    links = np.concatenate([aligned.links[row].ravel() for row in rows])
    cells, first_cells = np.flatnonzero(links > _LEAST_LINK), (heights * widths).cumsum() - heights * widths
    pairs = first_cells.searchsorted(cells, side="right") - 1
    down, across = np.divmod(cells - first_cells[pairs], widths[pairs])
    source_words = texts[0][(heights.cumsum() - heights)[pairs] + down]
    target_words = aligned.target.as_target[texts[1][(widths.cumsum() - widths)[pairs] + across]]
    stems = aligned.source.facts.stem[source_words], aligned.target.facts.stem[target_words]
    hashes, first, pair_of = np.unique(combine(0, *stems), return_index=True, return_inverse=True)
    counts = np.bincount(pair_of, links[cells])
    stem_numbers = (np.unique(side[first], return_inverse=True)[1] for side in stems)
    forward, backward = (counts / (np.bincount(numbers, counts)[numbers] + 0.5) for numbers in stem_numbers)
    kept = (counts > 0.6) & (np.sqrt(forward * backward) > _LEAST_PAIR_PROBABILITY)
    return ProbabilityTable.pack(hashes[kept], forward[kept], backward[kept], name)


def _pack_companions(aligned: AlignedLabels, rows: np.ndarray, name: str) -> dict[str, np.ndarray]:
    """How often two stems stand in one pair, as a share of the uses of either."""
    (source_words, source_pairs), (target_words, target_pairs) = aligned.source.text(rows), aligned.target.text(rows)
    stems = aligned.source.facts.stem[source_words], aligned.target.facts.stem[aligned.target.as_target[target_words]]
    sizes = np.bincount(target_pairs)
    places = expand((sizes.cumsum() - sizes)[source_pairs], sizes[source_pairs])
    hashes, first, counts = np.unique(combine(0, stems[0][places[0]], stems[1][places[1]]), True, return_counts=True)
    shares = []
    for side, own in zip(stems, places, strict=True):
        _, numbers, uses = np.unique(side, return_inverse=True, return_counts=True)
        shares.append(np.minimum(counts / (uses[numbers[own[first]]] + 1), 1))
    return ProbabilityTable.pack(hashes, shares[0], shares[1], name)

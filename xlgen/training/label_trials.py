"""Labels of held-out products, each with tables that never saw its product, and some with a memory of their own."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from xlgen.constructions.aligning import AlignedLabels
from xlgen.constructions.learning import pack_memory, table_name
from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.tokens import Label, general_key
from xlgen.training.label_fitting import Judged
from xlgen.translate.labels.decoder import Decoder
from xlgen.translate.labels.pieces import parts_of
from xlgen.translate.labels.proposals import Keys, Proposer
from xlgen.translate.labels.scorer import Scorer

LABELS_OF_A_PRODUCT = 1200
_LABEL_TOKENS = 7
_LONG_LABELS = 0.1  # the share of the longer ones that is tried too
_MOST_TOKENS = 13
_LARGEST_MEMORY, _SMALL_MEMORIES = 4000, (100, 400)
_LEAST_FOR_A_MEMORY = 800  # labels of a product
_JARGON_SHARE = 0.25
_BATCH_SIZE = 1024


class Trial(NamedTuple):
    decoder: Decoder
    labels: Sequence[Label]
    references: Sequence[set[Keys]]

    def judge(self, proposer: Proposer, scorer: Scorer, jargon: Set[str]) -> Judged:
        """The phrase model has read every product, so what it may owe to this one is withheld, or the fit would trust
        it too much: its whole terms, and its opinion of the `jargon` that a table can translate."""
        source, tables = self.decoder.source, self.decoder.tables
        words = list({key for label in self.labels for key in label.keys} & jargon)
        hashes = [source.describe(word)[0].exact for word in words]
        withheld = set(compress(words, np.logical_or.reduce([table.knows(hashes) for table in tables])))
        proposed = proposer.propose(self.labels)
        kept = [
            proposal
            for proposal in proposed.proposals
            if not proposal.phrase_probability
            or (proposal.source not in proposer.terms and withheld.isdisjoint(proposal.source))
        ]
        found = self.decoder.decode(self.labels, proposed._replace(proposals=kept), scorer)
        owners, tokens = found.tokens
        keys = np.array([general_key(key) for key in found.keys], object)[parts_of(tokens)[0]].tolist()
        bounds = pairwise(owners.searchsorted(np.arange(len(found.labels) + 1)).tolist())
        texts = (tuple(keys[start:stop]) for start, stop in bounds)
        is_right = [text in self.references[label] for text, label in zip(texts, found.labels.tolist(), strict=True)]
        return Judged(found, np.array(is_right))

    def sample(self, places: range, cycle: int) -> "Trial":
        kept = [number for number in range(len(self.labels)) if number % cycle in places]
        return Trial(self.decoder, [self.labels[at] for at in kept], [self.references[at] for at in kept])


def find_jargon(labels: Sequence[Label], products: np.ndarray) -> set[str]:
    """The words that one product has much of the say over."""
    uses = Counter(
        (key, product) for label, product in zip(labels, products.tolist(), strict=True) for key in label.keys
    )
    says = defaultdict(list)
    for (key, _), count in uses.items():
        says[key].append(count**0.5)
    return {key for key, shares in says.items() if max(shares) >= _JARGON_SHARE * sum(shares)}


def label_share(aligned: AlignedLabels, rows: np.ndarray) -> float:
    """Most of an interface's strings are short; few of a manual's are."""
    return float(np.mean([len(aligned.source.labels[row].keys) <= _LABEL_TOKENS - 2 for row in rows]))


def make_trials(aligned: AlignedLabels, products: Sequence[np.ndarray], decoder: Decoder) -> Iterator[Trial]:
    """`products` holds the rows of each product that `decoder` has not seen."""
    shuffler = random.Random(0)
    plain: list[tuple[Label, set[Keys]]] = []
    for number, rows in enumerate(products):
        rows_by_source = defaultdict(list)
        for row in rows.tolist():
            rows_by_source[aligned.source.labels[row].keys].append(row)
        groups = list(rows_by_source.values())
        shuffler.shuffle(groups)
        asked: list[tuple[Label, set[Keys]]] = []
        unasked = []
        for group in groups:
            label = aligned.source.labels[group[0]]
            is_short = len(label.keys) <= (_MOST_TOKENS if shuffler.random() < _LONG_LABELS else _LABEL_TOKENS)
            if is_short and len(asked) < min(LABELS_OF_A_PRODUCT, len(groups) // 2):
                asked.append((label, {_reference(aligned, row) for row in group}))
            else:
                unasked += group
        shuffler.shuffle(unasked)
        if len(rows_by_source) < _LEAST_FOR_A_MEMORY:
            plain += asked
            continue
        # Half have no memory, and most of the rest a large one. Some have a small one, or another product's.
        others = np.array(unasked[:_LARGEST_MEMORY], np.intp)
        odd = [*(others[:size] for size in _SMALL_MEMORIES), products[number - 1][:_LEAST_FOR_A_MEMORY]][number % 3]
        half, most = len(asked) // 2, len(asked) * 7 // 8
        plain += asked[:half]
        for memory, part in ((others, asked[half:most]), (odd, asked[most:])):
            if part and len(memory):
                table = ConstructionTable(pack_memory(aligned, memory), table_name(aligned))
                yield Trial(decoder._replace(tables=[*decoder.tables, table]), *zip(*part, strict=True))
    for start in range(0, len(plain), _BATCH_SIZE):
        yield Trial(decoder, *zip(*plain[start : start + _BATCH_SIZE], strict=True))


def _reference(aligned: AlignedLabels, row: int) -> Keys:
    target = aligned.target
    return tuple(target.words.keys[word] for word in target.as_target[target.sentences[row][1:-1]])

"""The stage that learns to translate interface labels: constructions, n-grams, weights and the calibration."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from xlgen.composition.choices import Choices, fit_network
from xlgen.composition.network import Network
from xlgen.constructions.aligning import AlignedLabels, align_labels
from xlgen.constructions.counting import ConstructionCounts
from xlgen.constructions.learning import pack_statistics, table_name
from xlgen.constructions.tables import ConstructionTable
from xlgen.constructions.words import LabelLanguage
from xlgen.formats.text import read_lines
from xlgen.model.phrases import Direction
from xlgen.ragged import runs
from xlgen.training.label_fitting import Judged, fit_label_scorer
from xlgen.training.label_languages import VerbPair, pack_languages
from xlgen.training.label_trials import Trial, find_jargon, label_share, make_trials
from xlgen.translate.best import BestMethod
from xlgen.translate.labels.decoder import Decoder
from xlgen.translate.labels.proposals import Proposer
from xlgen.translate.labels.scorer import Scorer
from xlgen.translate.labels.translator import FIELD

MIN_PRODUCTS = 2  # that attest a construction
MOST_RULES = 90_000  # for each direction
FOLDS = 3
# Of every twelve labels, those that a round translates; and its steps of fitting.
_ROUND_CYCLE = 12
ROUNDS = ((range(1), 25), (range(1, 3), 25), (range(3, 8), 30), (range(8, 12), 40))
_INTERFACE_SHARE = 0.4

_log = logging.getLogger("xlgen")


class Memory(Protocol):
    """A product's translated strings: a file with a header of language codes, and tabs between the cells."""

    @property
    def name(self) -> str: ...
    @property
    def path(self) -> Path: ...


def train_labels(
    memories: Sequence[Memory],
    arrays: Mapping[str, np.ndarray],
    manifest: Mapping[str, Any],
    verbs: Iterable[VerbPair] = (),
) -> dict[str, np.ndarray]:
    """The `labels.*` arrays for the phrase model in `arrays`, or none if there are under two products.

    Memories whose names agree up to the first hyphen, like `android-clock` and `android-email`, are one product.
    """
    first, second = manifest["languages"]
    directions = Direction(arrays, manifest, first, second), Direction(arrays, manifest, second, first)
    files = [_read_pairs(memory.path, first, second) for memory in memories]
    pairs = [pair for file in files for pair in file]
    packed = pack_languages(directions[0].source, directions[0].target, verbs, pairs)
    languages = [LabelLanguage(direction.source, packed) for direction in directions]
    numbers = np.unique([memory.name.partition("-")[0] for memory in memories], return_inverse=True)[1]
    aligned = align_labels(pairs, languages[0], languages[1])
    if aligned is None or numbers.max() + 1 < MIN_PRODUCTS:
        return {}
    products = numbers.repeat([len(file) for file in files])[aligned.kept]
    for direction, own in zip(directions, (aligned, aligned.reversed()), strict=True):
        tables, trials = count_direction(own, products)
        proposer = Proposer(BestMethod(direction, field=FIELD), own.source.language, own.target.language)
        packed |= tables | fit_direction(trials, proposer, find_jargon(own.source.labels, products)).pack(
            table_name(own)
        )
    return packed


def count_direction(aligned: AlignedLabels, products: np.ndarray) -> tuple[dict[str, np.ndarray], list[Trial]]:
    """The tables of all products, and trials for each fold of the products that are interfaces."""
    name, rows = table_name(aligned), np.arange(len(products))
    counts = ConstructionCounts(aligned, rows, products)

    def tables_without(held_out: Sequence[int]) -> dict[str, np.ndarray]:
        is_kept = ~np.isin(np.arange(products.max() + 1), held_out)
        return counts.pack(is_kept, MIN_PRODUCTS, MOST_RULES, name) | pack_statistics(
            aligned, rows[is_kept[products]], 2
        )

    rows_of = {product: rows[products == product] for product in np.unique(products).tolist()}
    interfaces = [product for product, own in rows_of.items() if label_share(aligned, own) >= _INTERFACE_SHARE]
    interfaces.sort(key=lambda product: len(rows_of[product]))
    trials: list[Trial] = []
    for held_out in filter(None, (interfaces[fold::FOLDS] for fold in range(FOLDS))):
        table = ConstructionTable(tables_without(held_out), name)
        decoder = Decoder(aligned.source.language, aligned.target.language, [table])
        trials += make_trials(aligned, [rows_of[product] for product in held_out], decoder)
    return tables_without([]), trials


def fit_direction(trials: Sequence[Trial], proposer: Proposer, jargon: Set[str]) -> Scorer:
    """Each round translates labels that no fit has seen, as a user's will be, and then fits on all so far."""
    scorer, lists = Scorer.start(), list[Judged]()
    for places, iterations in ROUNDS:
        samples = [sample for trial in trials if (sample := trial.sample(places, _ROUND_CYCLE)).labels]
        unseen, searcher = [sample.judge(proposer, scorer, jargon) for sample in samples], scorer
        lists += unseen
        scorer = fit_label_scorer(lists, scorer, iterations) if lists else scorer
    return scorer._replace(calibrator=_calibrate(unseen or lists, searcher))


def _calibrate(lists: Sequence[Judged], scorer: Scorer) -> Network:
    """The log odds that a label's best translation is its translator's, word for word."""
    inputs, verdicts = [], []
    for found, is_right in lists:
        order, _, evidence = found.rank(scorer)
        inputs.append(evidence)
        verdicts.append(is_right[order[runs(found.labels)[0]]])
    evidence, is_right = np.concatenate(inputs), np.concatenate(verdicts)
    _log.info(f"{is_right.mean():.0%} of {len(is_right):,} labels of held-out products came out word for word.")
    choices = Choices.or_none(evidence, np.arange(len(is_right)), is_right)
    nothing = Network.from_linear(np.zeros((evidence.shape[1], 1)))
    return fit_network(choices, nothing, np.ones(evidence.shape[1], bool), width=4, penalty=20, seed=0)


def _read_pairs(path: Path, first: str, second: str) -> list[tuple[str, str]]:
    header, *rows = (line.split("\t") for line in read_lines(path))
    columns = header.index(first), header.index(second)
    return [(row[columns[0]], row[columns[1]]) for row in rows if len(row) > max(columns)]

"""From a bitext to a translator: tokens, alignment, rules, language models and weights, and the paper's method."""

import logging
import math
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from xlgen.corpus.hmm_alignment import align_words
from xlgen.corpus.ngrams import ORDER, train_ngrams
from xlgen.sentences.bitext import Bitext, Lines
from xlgen.sentences.decoding.confidence import DEFAULT_CALIBRATION, calibrate
from xlgen.sentences.decoding.decoder import Decoder
from xlgen.sentences.decoding.features import DEFAULT_WEIGHTS, FEATURES, weight_vector
from xlgen.sentences.decoding.grammar_evidence import GrammarEvidence
from xlgen.sentences.decoding.tuning import Trial, tune
from xlgen.sentences.lm.context import ContextModel
from xlgen.sentences.lm.word_classes import ClassModel
from xlgen.sentences.model import SentenceModel
from xlgen.sentences.paper_training import PaperOptions, train_paper
from xlgen.sentences.request import Request
from xlgen.sentences.rules.evidence import RuleEvidence
from xlgen.sentences.text.tokens import fold, join
from xlgen.sentences.translator import SentenceTranslator

TUNING_SENTENCES = 600
ENOUGH_DEV = 400  # A smaller dev set is topped up from the training text.
TUNING_LIST = 25
FOLDS = 8  # A slice held out is at most one in this many sentences.
MAX_SLICES = 8
MIN_PERPLEXITY_GAIN = 0.05

_log = logging.getLogger("xlgen")

Tokens = tuple[list[str], ...]


def train_sentences(
    sources: Lines,
    targets: Lines,
    dev: tuple[Lines, Lines] | None = None,
    dictionary: Sequence[tuple[str, str]] = (),
    window: int = 0,
    learners: int | None = None,
    spectra: bool = True,
    relax: bool = False,
    executor: Executor | None = None,
    **settings: Any,
) -> SentenceTranslator:
    """Learn to translate `sources` into `targets`: line by line, or within `window` lines of each other.

    `dictionary` seeds the map and adds its entries as rules. `learners` is the number of ADIOS learners for each
    language (0 for none), which run on `executor` if there is one. `settings` are those of `AdiosSettings`; `alpha`
    and `width` are chosen on held-out sentences unless given. `spectra` and `relax` are those of `learn_map`.
    """
    options = PaperOptions(learners, settings, spectra, relax)
    bitext = Bitext(sources, targets, dictionary, window)
    dev_pairs = bitext.tokenize(*dev) if dev else []
    _log.info(f"Learning constructions from {len(bitext.order):,} sentence pairs.")
    chances = align_words(*bitext.sides)
    learner = _Learner(bitext, chances)
    decoder = learner.decoder(np.ones(len(bitext.pairs), bool))
    dev_targets = [bitext.target.vocabulary.encode(target) for _, target in dev_pairs]
    paper, paper_report = train_paper(bitext, chances, decoder.ngrams, dev_targets, options, executor)
    if _grammars_help(paper_report):
        decoder.grammars = GrammarEvidence(paper.language_model)
    report = {"pairs": len(bitext.order), "rules": len(decoder.table.counts), **paper_report}
    model = SentenceModel(
        bitext.source, bitext.target, bitext.style, decoder, paper, DEFAULT_WEIGHTS, DEFAULT_CALIBRATION, report
    )
    dev_pairs = random.Random(0).sample(dev_pairs, min(len(dev_pairs), 2 * TUNING_SENTENCES))
    held_out = [(decoder, dev_pairs)] if dev_pairs else []
    if len(dev_pairs) < ENOUGH_DEV:
        held_out += learner.slices(TUNING_SENTENCES - len(dev_pairs), decoder.grammars)
    if held_out:
        _fit(model, held_out)
    else:
        _log.warning("There are too few sentences to hold any out, so the weights and confidences are not tuned.")
    return SentenceTranslator(model)


def _grammars_help(report: dict[str, Any]) -> bool:
    """The structural model improves the default's translations only where it predicts clearly better than n-grams."""
    if "held_out_perplexity" not in report:
        return False
    return report["held_out_perplexity"] < (1 - MIN_PERPLEXITY_GAIN) * report["held_out_kneser_ney_perplexity"]


class _Learner:
    """Holds what is learned once, and counts a decoder from any part of the pairs."""

    def __init__(self, bitext: Bitext, chances: Sequence[np.ndarray]) -> None:
        self._bitext = bitext
        self._evidence = RuleEvidence(*bitext.sides, chances)

    def decoder(self, is_kept: np.ndarray) -> Decoder:
        bitext, words = self._bitext, len(self._bitext.target.vocabulary)
        text = [bitext.pairs[pair][1] for pair in bitext.order if is_kept[pair]]
        distinct = [bitext.pairs[pair] for pair in dict.fromkeys(bitext.order) if is_kept[pair]]
        return Decoder(
            self._evidence.table(bitext.weights * is_kept),
            train_ngrams(text, words, ORDER),
            ClassModel.train(text, words),
            ContextModel.train(*zip(*distinct, strict=True)),
        )

    def slices(self, wanted: int, grammars: GrammarEvidence | None) -> Iterator[tuple[Decoder, list[Tokens]]]:
        """Slices of the training text, each with a decoder counted without any copy of its source sentences."""
        bitext = self._bitext
        by_source = list({bitext.pairs[pair][0]: pair for pair in bitext.order}.values())
        random.Random(0).shuffle(by_source)
        size = min(wanted, len(by_source) // FOLDS)
        for index in range(min(MAX_SLICES, math.ceil(wanted / size)) if size else 0):
            chosen = by_source[index * size : (index + 1) * size]
            hidden = {bitext.pairs[pair][0] for pair in chosen}
            is_kept = np.array([source not in hidden for source, _ in bitext.pairs])
            decoder = self.decoder(is_kept)
            if grammars:
                lines = np.flatnonzero(is_kept[bitext.order]).tolist()
                decoder.grammars = GrammarEvidence(grammars.language_model.recounted(decoder.ngrams, lines))
            yield decoder, [bitext.tokens[pair] for pair in chosen]


def _fit(model: SentenceModel, held_out: list[tuple[Decoder, list[Tokens]]]) -> None:
    """Set the weights and the calibration."""
    _log.info(f"Tuning on {sum(len(pairs) for _, pairs in held_out):,} held-out sentences.")
    trials = []
    for decoder, pairs in held_out:
        known = decoder.table.translatable_words()
        for source, target in pairs:
            request = Request(source, model.source, model.target, known)
            decode = partial(decoder.decode, request.sentence, request.extras, top=TUNING_LIST)
            trials.append(Trial(decode, request.spell, join(target).split()))
    weights, lists = tune(trials, weight_vector(DEFAULT_WEIGHTS))
    is_right = [
        fold(" ".join(trial.spell(found.sentences[0]))) == fold(" ".join(trial.reference))
        for trial, found in zip(trials, lists, strict=True)
    ]
    model.weights = dict(zip(FEATURES, weights.tolist(), strict=True))
    model.calibration = calibrate(lists, is_right)
    model.report |= {"held_out": len(trials), "held_out_exact": sum(is_right) / len(trials)}

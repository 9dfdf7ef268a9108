"""From a bitext to a translator: tokens, alignment, grammars, the map, rules, language models, weights."""

import logging
import math
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from xlgen.corpus.hmm_alignment import align_words
from xlgen.corpus.ngrams import ORDER, train_ngrams
from xlgen.errors import XlgenError
from xlgen.sentences.adios.grammar import Grammar, merge
from xlgen.sentences.adios.learner import AdiosSettings, learn_cohorts
from xlgen.sentences.adios.parser import Parser
from xlgen.sentences.bitext import Bitext, Lines
from xlgen.sentences.decoding.confidence import DEFAULT_CALIBRATION, calibrate
from xlgen.sentences.decoding.decoder import Decoder
from xlgen.sentences.decoding.features import DEFAULT_WEIGHTS, FEATURES, weight_vector
from xlgen.sentences.decoding.tuning import Trial, tune
from xlgen.sentences.lm.context import ContextModel
from xlgen.sentences.lm.structural import StructuralModel, fit_share, perplexities
from xlgen.sentences.lm.word_classes import ClassModel
from xlgen.sentences.mapping.mapped_rules import induce_dictionary, map_constructions
from xlgen.sentences.model import SentenceModel
from xlgen.sentences.request import Request
from xlgen.sentences.rules.evidence import RuleEvidence
from xlgen.sentences.text.tokens import fold, join
from xlgen.sentences.translator import SentenceTranslator

TUNING_SENTENCES = 600
ENOUGH_DEV = 400  # A smaller dev set is topped up from the training text.
TUNING_LIST = 25
FOLDS = 8  # A slice held out is at most one in this many sentences.
MAX_SLICES = 8

_log = logging.getLogger("xlgen")

Tokens = tuple[list[str], ...]


def train_sentences(
    sources: Lines,
    targets: Lines,
    dev: tuple[Lines, Lines] | None = None,
    dictionary: Sequence[tuple[str, str]] = (),
    window: int = 0,
    learners: int = 2,
    spectra: bool = True,
    relax: bool = False,
    executor: Executor | None = None,
) -> SentenceTranslator:
    """Learn to translate `sources` into `targets`: line by line, or within `window` lines of each other.

    `dictionary` seeds the map and adds its entries as rules. `learners` is the number of ADIOS learners for each
    language (0 for none), which run on `executor` if there is one. `spectra` and `relax` are those of `learn_map`.
    """
    if learners < 0:
        raise XlgenError(f"{learners} learners were asked for. Ask for 0 or more.")
    bitext = Bitext(sources, targets, dictionary, window)
    dev_pairs = bitext.tokenize(*dev) if dev else []
    _log.info(f"Learning constructions from {len(bitext.order):,} sentence pairs.")
    learner = _Learner(bitext, learners, spectra, relax, executor)
    decoder = learner.decoder(np.ones(len(bitext.pairs), bool))
    mapped = learner.evidence.table(bitext.weights, mapped_only=True)
    report = {"pairs": len(bitext.order), "rules": len(decoder.table.counts), "mapped_rules": len(mapped.counts)}
    model = SentenceModel(
        bitext.source, bitext.target, bitext.style, decoder, mapped, DEFAULT_WEIGHTS, DEFAULT_CALIBRATION, report
    )
    dev_pairs = random.Random(0).sample(dev_pairs, min(len(dev_pairs), 2 * TUNING_SENTENCES))
    held_out = [(decoder, dev_pairs)] if dev_pairs else []
    if len(dev_pairs) < ENOUGH_DEV:
        held_out += learner.slices(TUNING_SENTENCES - len(dev_pairs))
    if held_out:
        _fit(model, held_out)
    else:
        _log.warning("There are too few sentences to hold any out, so the weights and confidences are not tuned.")
    return SentenceTranslator(model)


class _Learner:
    """Holds what is learned once, and counts a decoder from any part of the pairs."""

    def __init__(self, bitext: Bitext, learners: int, spectra: bool, relax: bool, executor: Executor | None) -> None:
        self._bitext = bitext
        sources, targets = zip(*bitext.pairs, strict=True)
        chances = align_words(sources, targets)
        texts = [
            ([sentences[pair] for pair in bitext.order], len(language.vocabulary))
            for sentences, language in ((sources, bitext.source), (targets, bitext.target))
        ]
        learned = learn_cohorts(texts, AdiosSettings(), learners, executor)
        cohorts = [grammars or [Grammar(words)] for grammars, (_, words) in zip(learned, texts, strict=True)]
        # One learner's parse is enough to tell the decoder where patterns start and stop.
        self._parser, self._target_grammars = Parser(cohorts[0][0]), cohorts[1][:learners]
        seeds = induce_dictionary(sources, targets, chances) | bitext.seeds
        mapped = map_constructions((merge(cohorts[0]), merge(cohorts[1])), bitext.pairs, seeds, spectra, relax)
        self.evidence = RuleEvidence(sources, targets, chances, mapped)

    def decoder(self, is_kept: np.ndarray) -> Decoder:
        bitext, words = self._bitext, len(self._bitext.target.vocabulary)
        lines = [line for line, pair in enumerate(bitext.order) if is_kept[pair]]
        text = [bitext.pairs[bitext.order[line]][1] for line in lines]
        distinct = [bitext.pairs[pair] for pair in dict.fromkeys(bitext.order) if is_kept[pair]]
        return Decoder(
            self.evidence.table(bitext.weights * is_kept),
            self._parser,
            StructuralModel.train(self._target_grammars, train_ngrams(text, words, ORDER), lines),
            ClassModel.train(text, words),
            ContextModel.train(*zip(*distinct, strict=True)),
        )

    def slices(self, wanted: int) -> Iterator[tuple[Decoder, list[Tokens]]]:
        """Slices of the training text, each with a decoder counted without any copy of its source sentences."""
        bitext = self._bitext
        by_source = list({bitext.pairs[pair][0]: pair for pair in bitext.order}.values())
        random.Random(0).shuffle(by_source)
        size = min(wanted, len(by_source) // FOLDS)
        for index in range(min(MAX_SLICES, math.ceil(wanted / size)) if size else 0):
            chosen = by_source[index * size : (index + 1) * size]
            hidden = {bitext.pairs[pair][0] for pair in chosen}
            is_kept = np.array([source not in hidden for source, _ in bitext.pairs])
            yield self.decoder(is_kept), [bitext.tokens[pair] for pair in chosen]


def _fit(model: SentenceModel, held_out: list[tuple[Decoder, list[Tokens]]]) -> None:
    """Set the language model's mixture, the weights and the calibration."""
    _log.info(f"Tuning on {sum(len(pairs) for _, pairs in held_out):,} held-out sentences.")
    encode = model.target.vocabulary.encode
    chances = [each.language_model.token_chances([encode(target) for _, target in pairs]) for each, pairs in held_out]
    model.decoder.language_model.share = share = fit_share(np.hstack(chances))
    trials = []
    for decoder, pairs in held_out:
        decoder.language_model.share = share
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
    structural, kneser_ney = perplexities(np.hstack(chances), share)
    model.report |= {
        "held_out": len(trials),
        "held_out_exact": sum(is_right) / len(trials),
        "held_out_perplexity": structural,
        "held_out_kneser_ney_perplexity": kneser_ney,
    }

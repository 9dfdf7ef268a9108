"""Training the paper's method: a grammar for each language, the map between them, and the structural model."""

import logging
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict
from typing import Any

import numpy as np

from xlgen.corpus.vocabulary import Sentence
from xlgen.errors import XlgenError
from xlgen.sentences.adios.grammar import Grammar, merge
from xlgen.sentences.adios.learner import learn_cohorts
from xlgen.sentences.bitext import Bitext
from xlgen.sentences.decoding.paper import PaperDecoder
from xlgen.sentences.lm.selection import ENOUGH_HELD_OUT, candidate_settings, choose_settings, held_out_chances
from xlgen.sentences.lm.structural import StructuralModel, fit_share, perplexities
from xlgen.sentences.mapping.mapped_rules import induce_dictionary, map_constructions

# A small text needs many learners, since each finds few patterns. A large one could not afford them.
MIN_LEARNERS, MAX_LEARNERS = 2, 10
SENTENCE_BUDGET = 10_000  # Learners times sentences.


class PaperOptions:
    """The arguments of `train_sentences` that bear on this method, checked before any work is done."""

    def __init__(self, learners: int | None, settings: Mapping[str, Any], spectra: bool, relax: bool) -> None:
        if learners is not None and learners < 0:
            raise XlgenError(f"{learners} learners were asked for. Ask for 0 or more.")
        self.learners, self.spectra, self.relax = learners, spectra, relax
        self.candidates = candidate_settings(settings)


def train_paper(
    bitext: Bitext,
    chances: Sequence[np.ndarray],
    ngrams: np.ndarray,
    dev_targets: Sequence[Sentence],
    options: PaperOptions,
    executor: Executor | None,
) -> tuple[PaperDecoder, dict[str, Any]]:
    """The decoder, and its part of the report. The word alignment `chances` serve only to induce a dictionary."""
    sources, targets = zip(*(bitext.pairs[pair] for pair in bitext.order), strict=True)
    source_words, target_words = len(bitext.source.vocabulary), len(bitext.target.vocabulary)
    learners, settings = options.learners, options.candidates[0]
    if learners is None:
        learners = min(max(SENTENCE_BUDGET // len(targets), MIN_LEARNERS), MAX_LEARNERS)
    if learners:
        settings = choose_settings(targets, target_words, options.candidates)
        notice = f"Running {learners} ADIOS learner(s) at alpha {settings.alpha} and width {settings.width}."
        logging.getLogger("xlgen").info(notice)
    texts = [(sources, source_words), (targets, target_words)]
    source_grammars, target_grammars = learn_cohorts(texts, settings, learners, executor)

    pooled = merge(source_grammars or [Grammar(source_words)]), merge(target_grammars or [Grammar(target_words)])
    seeds = induce_dictionary(*bitext.sides, chances) | bitext.seeds
    pairs = dict(zip(bitext.pairs, bitext.weights.tolist(), strict=True))
    rules = map_constructions(pooled, pairs, seeds, options.spectra, options.relax)
    report = {"mapped_rules": len(rules.table.counts), "adios": {"learners": learners, **asdict(settings)}}

    language_model = StructuralModel.train(target_grammars, ngrams)
    held_out: np.ndarray | None
    if len(dev_targets) >= ENOUGH_HELD_OUT:
        held_out = language_model.token_chances(dev_targets)
    else:
        held_out = held_out_chances(targets, target_words, settings, learners, executor)
    if held_out is not None:
        language_model.share = fit_share(held_out)
        structural, kneser_ney = perplexities(held_out, language_model.share)
        report |= {"held_out_perplexity": structural, "held_out_kneser_ney_perplexity": kneser_ney}
    return PaperDecoder(rules.table, language_model, target_words, rules.priming), report

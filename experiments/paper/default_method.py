"""The default paraphraser beside `--method paper`, in one model."""

from collections import ChainMap
from collections.abc import Mapping

import numpy as np
from lists import npn_items
from measures import Batches, area_under_curve, joined
from monolingual import Column, an_n_ranks
from weights import fit_weights, read_source

from xlgen.alignment.maps import normalise
from xlgen.composition.contextual import ROLES
from xlgen.composition.network import Network
from xlgen.languages.lexicon import Lexicon
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.folder import ModelFolder
from xlgen.model.forms import Vocabulary
from xlgen.model.phrases import VECTOR_SCALE
from xlgen.paraphrase.evidence import Slot
from xlgen.paraphrase.own_space import own_space
from xlgen.paraphrase.paraphraser import Paraphraser
from xlgen.paraphrase.results import Method
from xlgen.spaces.neighbours import unit


def an_n_columns(model: ModelFolder, turney: list[tuple[str, str, str]]) -> dict[str, Column]:
    """Turney's items come from WordNet, as the dictionary does, so no translation serves as evidence here."""
    batches = Batches(own_space(model, "en"), "en")
    items = [item for item in turney if batches.knows("ANN", item)]
    ranks = {"paper": np.array([found.ranks for found in an_n_ranks(batches, items, "eq. 2")])}
    for name, arrays in (("default, cbow forms alone", _form_vectors_alone(model)), ("default", model)):
        weights = fit_weights(arrays, model.manifest, without=["translations"])
        paraphraser = Paraphraser(arrays, model.manifest, "en", weights)
        ranks[name] = np.array([_default_ranks(paraphraser, *item) for item in items]).T
    return {
        name: {
            "Items": f"{len(items)} of {len(turney)}",
            "AN → N, median rank": f"{np.median(own[0]):g}",
            "N → A, N, median ranks": joined(np.median(own[1:], axis=1), "g"),
            "AN → N, in the first 10": f"{(own[0] <= 10).mean():.2f}",
            "N → A, N, in the first 10": joined((own[1:] <= 10).mean(axis=1)),
        }
        for name, own in ranks.items()
    }


def npn_column(model: ModelFolder, method: Method) -> tuple[Column, tuple[np.ndarray, np.ndarray]]:
    """Over the whole list, with the confidences and the labels. No answer is wrong, and has no confidence."""
    paraphraser, items = Paraphraser(model, model.manifest, "en"), npn_items()
    phrases, entries = [f"{a} {n}" for a, n, *_ in items], paraphraser.best.evidence.relatives.entries
    answers = [result.best for result in paraphraser.paraphrase_many(phrases, "NPN", method=method)]
    confidences = np.array([answer.confidence if answer else 0 for answer in answers])
    has_one, is_answered = np.array([bool(item[2]) for item in items]), np.array([bool(a) for a in answers])
    right = np.array(
        [
            (answer.preposition == preposition, not set(entries(answer.object)).isdisjoint(entries(noun)))
            if answer
            else (False, False)
            for answer, (*_, preposition, noun) in zip(answers, items, strict=True)
        ]
    )
    is_right = right.all(axis=1)
    is_declined = np.array([not result.best for result in paraphraser.paraphrase_many(phrases, method=method)])
    column: Column = {
        "Answered": f"{is_answered.sum()} of {len(items)}",
        "Preposition, second noun, both right": joined([*right[has_one].mean(axis=0), is_right[has_one].mean()]),
        "AUC, all phrases": f"{area_under_curve(confidences, has_one):.2f}",
        "AUC, answered phrases": f"{area_under_curve(confidences[is_answered], has_one[is_answered]):.2f}",
        "Mean confidence, share right": joined([confidences[is_answered].mean(), is_right[is_answered].mean()]),
        "`auto` declines: with, without an N P N": joined([is_declined[has_one].mean(), is_declined[~has_one].mean()]),
    }
    return column, (confidences, has_one)


def _default_ranks(paraphraser: Paraphraser, adjective: str, noun: str, paraphrase: str) -> list[float]:
    best, evidence = paraphraser.best, paraphraser.best.evidence

    def rank(name: str, slot: Slot, word: str) -> float:
        places = np.flatnonzero(np.isin(best.ranked(name, slot)[0], evidence.relatives.entries(word)))
        return places[0] + 1 if len(places) else np.inf

    ranks = [np.inf] * 3
    if (phrase := read_source(paraphraser, f"{adjective} {noun}")) and phrase.adjective:
        ranks[0] = rank("noun", evidence.noun(phrase, phrase.adjective), paraphrase)
    if word := read_source(paraphraser, paraphrase):
        ranks[1:] = rank("adjective", evidence.adjective(word), adjective), rank("head", evidence.head(word), noun)
    return ranks


def _form_vectors_alone(model: ModelFolder) -> Mapping[str, np.ndarray]:
    """The model with nothing but the paper's vectors: a lemma is the mean of its forms, and no network selects."""
    arrays, dimensions = {}, model["AN.composition"].shape[1]
    for code in model.manifest["languages"]:
        lexicon, own = Lexicon(model, code), own_space(model, code)
        sums = np.zeros((len(lexicon) + 1, dimensions), np.float32)
        for pos in (ADJ, NOUN):
            vocabulary = Vocabulary(own, code, pos)
            for form, vector in zip(vocabulary.words, normalise(vocabulary.vectors), strict=True):
                for sense in lexicon.senses(row) if (row := lexicon.spellings.find(form)) >= 0 else ():
                    sums[sense.entry] += vector * sense.occurrences**0.5 * (lexicon.pos[sense.entry] == pos)
        arrays[f"{code}.vectors"] = unit(sums) * VECTOR_SCALE
    for role in ROLES:
        arrays |= Network.start(np.zeros((dimensions,) * 2), 0, np.random.default_rng(0)).pack(f"selection.{role}")
    return ChainMap(arrays, model)

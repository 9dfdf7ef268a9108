"""Fit the default paraphraser's weights on the model-labelled dev lists, and write them into the package."""

import argparse
import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
from labelled import read_list

from xlgen.composition.choices import Choices, fit_network
from xlgen.composition.network import Network
from xlgen.formats.atomic import replacing
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED
from xlgen.paraphrase.evidence import Slot
from xlgen.paraphrase.paraphraser import Paraphraser
from xlgen.paraphrase.source import Source
from xlgen.paraphrase.weights import ANY_LANGUAGE, LEAST_CONFIDENCE, WEIGHTS, WORDING, Weights
from xlgen.translate.words import Refusal

# Where fitting starts. The dev lists have too few fixed terms to weigh those.
_PRIORS = {
    "term translations": 0.8, "affix": 6, "hint": 1, "is stem": 2, "compound": 1, "adjective probability": 1,
    "head probability": 1,
}  # fmt: skip
_PRIOR_BIASES = {"noun": -15, "head": -15, "adjective": -15, "object": -15}
# Chosen by hand; for Italian, on italian.dev.tsv.
_SETTINGS: dict[str, Weights] = {
    ANY_LANGUAGE: {LEAST_CONFIDENCE: {"phrase": 0.1, "noun": 0.1}},
    "it": {LEAST_CONFIDENCE: {"phrase": 0.2, "noun": 0.3}, WORDING: {"doubt": 0.5}},
}
_DROPS_THE_NOUN = -6  # in Italian; too few rows show this fault to weigh it
# Of a slot's thousands of rivals, the likely ones are kept, and one in `_STRIDE` stands for the others.
_LIKELY, _STRIDE = 250, 40

Example = tuple[str, Slot, np.ndarray]  # a slot's name, its rivals, and which of them are right


def fit_languages(arrays: Mapping[str, np.ndarray], manifest: Mapping[str, Any]) -> dict[str, Weights]:
    """Weights for any language, from all the rows; and from there, each language's from its own rows."""
    codes = list(manifest["languages"])
    pooled = fit_weights(arrays, manifest, codes)
    fitted = {ANY_LANGUAGE: pooled} | {code: fit_weights(arrays, manifest, [code], start=pooled) for code in codes}
    if "it" in fitted:
        fitted["it"]["noun"] = {**fitted["it"]["noun"], "drops the noun": _DROPS_THE_NOUN}
    return {name: {**weights, **_SETTINGS.get(name, _SETTINGS[ANY_LANGUAGE])} for name, weights in fitted.items()}


def fit_weights(
    arrays: Mapping[str, np.ndarray],
    manifest: Mapping[str, Any],
    codes: Collection[str],
    without: Collection[str] = (),
    start: Weights | None = None,
) -> dict[str, Mapping[str, float]]:
    """A feature whose name ends in one of `without` gets no weight."""
    weights: dict[str, Mapping[str, float]] = {}
    paraphrasers = {code: Paraphraser(arrays, manifest, code, weights) for code in codes}
    for examples in (_word_examples, _pair_examples):  # pairs are made of the words that score best
        groups, names = defaultdict(list), {}
        for name, slot, is_right in examples(paraphrasers):
            names[name] = [feature for feature in slot.features if not feature.endswith(tuple(without))]
            groups[name].append(_thin(slot, names[name], is_right))
        for name, group in groups.items():
            prior = start[name] if start else _PRIORS | {"bias": _PRIOR_BIASES.get(name, 0)}
            weights[name] = _fit(group, names[name], prior)
    return weights


def _word_examples(paraphrasers: Mapping[str, Paraphraser]) -> Iterator[Example]:
    for row, paraphraser in _rows("an-n.dev.tsv", paraphrasers):
        evidence = paraphraser.best.evidence
        if (source := read_source(paraphraser, row["phrase"])) and source.adjective:
            yield _example("noun", evidence.noun(source, source.adjective), paraphraser, row["paraphrase"])
        if row["phrase"] and (source := _lone_noun(paraphraser, row)):
            yield _example("head", evidence.head(source), paraphraser, row["noun"])
            yield _example("adjective", evidence.adjective(source), paraphraser, row["adjective"])
    for row, paraphraser in _rows("an-npn.dev.tsv", paraphrasers):
        evidence, source = paraphraser.best.evidence, read_source(paraphraser, row["phrase"])
        if source and source.adjective:
            derivation = paraphraser.reader.derive(source.adjective.form)
            # Few of these phrases have a noun for a paraphrase, so they teach when to doubt one.
            yield _example("noun", evidence.noun(source, source.adjective), paraphraser, "")
            yield _example("object", evidence.object(source, source.adjective, derivation), paraphraser, row["object"])
            for entry in _entries(paraphraser, row["object"])[:1]:
                slot = evidence.preposition(source.noun.entry, entry, derivation)
                yield (
                    "preposition",
                    slot,
                    np.isin(evidence.language.grammar.prepositions, row["preposition"].split("|")),
                )


def _pair_examples(paraphrasers: Mapping[str, Paraphraser]) -> Iterator[Example]:
    for row, paraphraser in _rows("an-n.dev.tsv", paraphrasers):
        if source := _lone_noun(paraphraser, row):
            slot = paraphraser.best.pairs(source)
            adjectives, heads = (_entries(paraphraser, row[column]) for column in ("adjective", "noun"))
            yield "pair", slot, np.isin(slot.entries[:, 0], adjectives) & np.isin(slot.entries[:, 1], heads)


def _rows(name: str, paraphrasers: Mapping[str, Paraphraser]) -> list[tuple[dict[str, str], Paraphraser]]:
    return [(row, paraphrasers[row["language"]]) for row in read_list(name) if row["language"] in paraphrasers]


def _lone_noun(paraphraser: Paraphraser, row: Mapping[str, str]) -> Source | None:
    return read_source(paraphraser, row["paraphrase"].split("|")[0])


def _entries(paraphraser: Paraphraser, cell: str) -> list[int]:
    """A cell may hold several right words, with | between them."""
    return [entry for word in cell.split("|") for entry in paraphraser.best.evidence.relatives.entries(word)]


def read_source(paraphraser: Paraphraser, phrase: str) -> Source | None:
    try:
        return paraphraser.reader.read(phrase)
    except Refusal:
        return None


def _example(name: str, slot: Slot, paraphraser: Paraphraser, cell: str) -> Example:
    return name, slot, np.isin(slot.entries, _entries(paraphraser, cell))


def _thin(slot: Slot, names: list[str], is_right: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features, answers, and the log of how many rivals each row stands for."""
    table = np.column_stack([np.broadcast_to(slot.features[name], len(is_right)) for name in names]).astype(np.float32)
    is_likely = is_right.copy()
    is_likely[np.argsort(-((table - table.mean(axis=0)) / (table.std(axis=0) + 0.02)).sum(axis=1))[:_LIKELY]] = True
    kept = is_likely | (np.arange(len(table)) % _STRIDE == _STRIDE // 2)
    return table[kept], is_right[kept], np.where(is_likely[kept], 0, np.log(_STRIDE))


def _fit(examples: list[tuple[np.ndarray, ...]], names: list[str], start: Mapping[str, float]) -> dict[str, float]:
    table, is_right, offsets = map(np.concatenate, zip(*examples, strict=True))
    groups = np.arange(len(examples)).repeat([len(example[0]) for example in examples])
    table = np.column_stack([table, np.ones(len(table), np.float32)])
    choices = Choices.or_none(table, groups, is_right, offsets=offsets)
    prior = Network.from_linear(np.array([start.get(name, 0) for name in (*names, "bias")])[:, None])
    scorer = fit_network(choices, prior, np.ones(len(names) + 1, np.bool_), 0, 1, 0)
    *values, constant = scorer.linear[:, 0].tolist()
    fitted = dict(zip(names, values, strict=True)) | {"bias": constant + float(scorer.output_bias[0])}
    return {name: round(value, 3) for name, value in fitted.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=BUNDLED)
    folder = ModelFolder(parser.parse_args().model)
    with replacing(WEIGHTS) as draft:
        draft.write_text(json.dumps(fit_languages(folder, folder.manifest), indent=1) + "\n")

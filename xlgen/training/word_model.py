"""`xlgen align`: from two files of word vectors to a model that translates single words."""

import hashlib
import logging
from dataclasses import asdict
from typing import get_args

import numpy as np

from xlgen.alignment.maps import normalise
from xlgen.alignment.self_learning import mutual_neighbours, self_learn
from xlgen.composition.choices import Choices, fit_linear
from xlgen.errors import XlgenError
from xlgen.formats.dictionary import read_dictionary
from xlgen.formats.phrase_lists import read_phrases
from xlgen.formats.streams import AnyPath, check_output, name_of
from xlgen.formats.strings import StringTable
from xlgen.formats.vectors import Vectors, read_vectors, write_vectors
from xlgen.model.folder import check_replaceable, save_model
from xlgen.spaces.neighbours import unit
from xlgen.training import word_seeds
from xlgen.training.word_report import MIN_CALIBRATION_WORDS, AlignmentReport
from xlgen.training.word_seeds import MIN_SEEDS, Seeds, Vocabulary
from xlgen.training.word_spaces import COMMON_WORDS, MapName, Maps, Sides, SpacePair
from xlgen.translate.word_ranking import find_candidates, prior_weights
from xlgen.translate.word_translator import KIND

_PAIRS_PER_DIMENSION = 4
_SAMPLE_WORDS = 200

logger = logging.getLogger("xlgen")


def align(
    source_vectors: AnyPath,
    target_vectors: AnyPath,
    dictionary: AnyPath | None = None,
    *,
    source: str,
    target: str,
    output: AnyPath,
    method: MapName = "orthogonal",
    self_learning: bool | None = None,
    limit: int = 200_000,
    encoder: str | None = None,
    aligned_source: AnyPath | None = None,
    aligned_target: AnyPath | None = None,
    encoding: str | None = None,
) -> AlignmentReport:
    """Map the first `limit` vectors of two files into one space, and save a model that `xlgen.load` opens.

    Unless told, self-learning is used if the dictionary is missing, or too small for the orthogonal method. With
    `encoder`, the name of a sentence encoder, the two files are word lists. A failed alignment raises an error and
    writes nothing.
    """
    source, target = source.lower(), target.lower()
    if method not in get_args(MapName) or source == target:
        raise XlgenError("Name two different languages, and the method orthogonal or matrix.")
    check_replaceable(output, KIND)
    for aligned in filter(None, [aligned_source, aligned_target]):
        check_output(aligned, [source_vectors, target_vectors, dictionary])
    entries = list(dict.fromkeys(read_dictionary(dictionary, encoding, (source, target)))) if dictionary else []
    files = [_read_space(path, limit, encoder, encoding) for path in (source_vectors, target_vectors)]
    vocabularies = Vocabulary(files[0].words), Vocabulary(files[1].words)
    if dictionary:
        word_seeds.check_dictionary(entries, *vocabularies, name_of(dictionary))
    spaces = SpacePair(vocabularies, [normalise(file.matrix, in_place=True) for file in files], method)
    seeds = _choose_seeds(spaces, entries, self_learning, is_shared=encoder is not None)

    training, learned, is_confirmed = seeds.training, seeds.training[:0], True
    if seeds.start is not None:
        logger.info(f"Self-learning from {len(seeds.start):,} pairs.")
        learned, is_confirmed = self_learn(spaces.source, spaces.target, seeds.start)
        training = np.vstack([training, word_seeds.without(learned, np.vstack([training, seeds.held_out]))])
    maps = spaces.fit(np.vstack([training, seeds.held_out]))
    sides = spaces.mapped(maps)
    precision, weights = _measure(spaces, spaces.mapped(spaces.fit(training), hubness_from=sides), seeds)
    report = AlignmentReport(
        method=method,
        source_words=len(spaces.source),
        target_words=len(spaces.target),
        entries=len(entries),
        seed_pairs=len(seeds.listed),
        guessed_pairs=seeds.guessed,
        learned_pairs=len(learned),
        is_confirmed=is_confirmed,
        held_out=len(np.unique(seeds.held_out[:, 0])),
        precision=precision,
    )
    if report.failed:
        raise XlgenError(
            f"The alignment failed, and no model was written.\n{report}\nUse a larger dictionary or vectors trained "
            "on more similar text, and check that each file lists its most frequent words first."
        )

    arrays = _model_arrays(spaces, maps, sides, entries)
    manifest = {"languages": [source, target], "encoder": encoder, "report": asdict(report), "weights": weights}
    save_model(
        output, KIND, manifest | {"search_dimensions": spaces.search_dimensions, "digest": _digest(arrays)}, arrays
    )
    for path, file, matrix, map_ in zip((aligned_source, aligned_target), files, spaces.whole, maps, strict=True):
        if path:
            write_vectors(path, file.words, unit(matrix @ map_))
    return report


def _read_space(path: AnyPath, limit: int, encoder: str | None, encoding: str | None) -> Vectors:
    if encoder is None:
        return read_vectors(path, limit, encoding)
    from xlgen.spaces.encoder import encode_words

    words = list(dict.fromkeys(read_phrases(path, encoding=encoding)))[:limit]
    if len(words) < MIN_SEEDS:
        raise XlgenError(f"{name_of(path)} lists {len(words)} words. Give the encoder at least {MIN_SEEDS}.")
    return Vectors(words, encode_words(words, encoder))


def _choose_seeds(
    spaces: SpacePair, entries: list[tuple[str, str]], self_learning: bool | None, is_shared: bool
) -> Seeds:
    listed = word_seeds.find_pairs(entries, *spaces.vocabularies)
    dimensions = max(spaces.source.shape[1], spaces.target.shape[1])
    if self_learning is None:
        is_small = spaces.method == "orthogonal" and len(listed) < _PAIRS_PER_DIMENSION * dimensions
        self_learning = is_small or not entries
    if not self_learning:
        seeds = word_seeds.split_seeds(listed, None)
        if len(seeds.training) < dimensions:
            raise XlgenError(
                f"{len(listed):,} seed pairs have vectors, but the {spaces.method} method needs about "
                f"{dimensions * 5 // 4 + 1:,} for {dimensions} dimensions. Add pairs, or pass --self-learning."
            )
        return seeds
    if is_shared:  # A multilingual encoder puts translations near each other from the start.
        guessed = mutual_neighbours(spaces.source[:COMMON_WORDS], spaces.target[:COMMON_WORDS])
    else:
        guessed = word_seeds.identical_pairs(*spaces.vocabularies)
    if len(listed) + len(guessed) < MIN_SEEDS:
        raise XlgenError(
            f"{len(listed)} seed pairs have vectors and {len(guessed)} words are spelled alike, but self-learning "
            f"needs {MIN_SEEDS} pairs in all. Give more with --dictionary."
        )
    return word_seeds.split_seeds(listed, guessed)


def _measure(spaces: SpacePair, trial: Sides, seeds: Seeds) -> tuple[dict[int, float], dict[str, list[float]]]:
    """P@k on the held-out words, and each direction's weights as calibrated on them."""
    weights, precision = {}, {}
    for name, step in ("source", 1), ("target", -1):
        asked, offered = trial[::step]
        sample = np.unique(np.linspace(0, min(len(asked.words), COMMON_WORDS) - 1, _SAMPLE_WORDS).astype(int))
        prior = prior_weights(find_candidates(asked, offered, sample)[1])
        evidence, right = spaces.judge(asked, offered, seeds.held_out[:, ::step])
        # Guessed pairs would teach that the guess is always right.
        can_fit = len(seeds.listed) and len(right) >= MIN_CALIBRATION_WORDS
        weights[name] = (_fit_weights(evidence, right, prior) if can_fit else prior).tolist()
        precision[name] = {k: float(right[:, :k].any(axis=1).mean()) for k in (1, 5, 10)}
    return precision["source"], weights


def _model_arrays(spaces: SpacePair, maps: Maps, sides: Sides, entries: list[tuple[str, str]]) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for index, (name, side) in enumerate(zip(("source", "target"), sides, strict=True)):
        arrays |= {f"{name}.vectors": side.vectors, f"{name}.hubness": side.hubness, f"{name}.map": maps[index]}
        arrays |= StringTable.pack(side.words, f"{name}.words")
        arrays |= StringTable.pack(spaces.vocabularies[index].rows, f"{name}.keys")
        arrays |= StringTable.pack((entry[index] for entry in entries), f"{name}.dictionary")
    return arrays


def _digest(arrays: dict[str, np.ndarray]) -> str:
    # The hubness changes with any vector, so the large arrays need not be read again.
    small = (array.tobytes() for name, array in arrays.items() if not name.endswith(".vectors"))
    return hashlib.sha256(b"".join(small)).hexdigest()


def _fit_weights(evidence: np.ndarray, right: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Shapes: (words, candidates, evidence), (words, candidates) and (evidence,). A large weight may move further."""
    words = np.arange(len(right)).repeat(right.shape[1])
    choices = Choices.or_none(evidence.reshape(right.size, -1).astype(float), words, right.ravel())
    return fit_linear(choices, prior, (1 + np.abs(prior) / 2) ** -2)

"""A model's spaces, opened for one language: the shared one, and the language's own.

The paper paraphrases in a language's space as it was before alignment: a translation matrix flattens the directions
that do not translate. A model that maps the corpora's forms keeps the aligned vectors alone, with a least-squares map
back and the functions of each language (`LANG.own.*`). The default space flattens nothing, and needs none of that.
"""

from collections.abc import Mapping

import numpy as np

from xlgen.alignment.maps import translation_matrix
from xlgen.composition.linear import Functions
from xlgen.formats.streams import AnyPath
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, KIND, Direction
from xlgen.paraphrase.source import direction_from
from xlgen.paraphrase.space import PhraseSpace
from xlgen.spaces.neighbours import unit
from xlgen.translate.paper import usually_follows

Arrays = Mapping[str, np.ndarray]
_FUNCTIONS = [f"{relation}.{name}" for relation in ("AN", "PN") for name in Functions._fields]
_STEPS = 127


def pack_own_space(code: str, aligned: Arrays, original: Arrays, functions: Arrays) -> dict[str, np.ndarray]:
    """`aligned` and `original` hold the same vocabularies. The functions are stored at one byte a number."""
    sources, targets = (
        unit(np.vstack([side[name] for name in _vector_names(side, code)])) for side in (aligned, original)
    )
    arrays = {f"{code}.own.map": translation_matrix(sources, targets).astype(np.float16)}
    for name in _FUNCTIONS:
        steps = np.abs(functions[name].astype(np.float32)).max(axis=0, initial=1e-9) / _STEPS
        arrays[f"{code}.own.{name}"] = np.rint(functions[name] / steps).astype(np.int8)
        arrays[f"{code}.own.{name}.steps"] = steps
    return arrays


def load_space(model: AnyPath | None = None, language: str | None = None) -> PhraseSpace:
    """One language's side of the shared space of the bundled model, or of the one in the folder `model`."""
    folder = ModelFolder(BUNDLED if model is None else model, KIND)
    return shared_space(direction_from(folder, folder.manifest, language))


def shared_space(direction: Direction) -> PhraseSpace:
    return PhraseSpace(direction.arrays, direction.source.code, usually_follows(direction.source))


def own_space(direction: Direction) -> PhraseSpace:
    model, code = direction.arrays, direction.source.code
    if f"{code}.own.map" not in model:
        return shared_space(direction)
    arrays = {name: model[name] for name in model if name.startswith(f"{code}.paper.")}
    back = model[f"{code}.own.map"].astype(np.float32)
    arrays |= {name: unit(arrays[name]) @ back for name in _vector_names(arrays, code)}
    arrays |= {name: model[f"{code}.own.{name}"] * model[f"{code}.own.{name}.steps"] for name in _FUNCTIONS}
    return PhraseSpace(arrays, code, usually_follows(direction.source))


def _vector_names(arrays: Arrays, code: str) -> list[str]:
    return [name for name in arrays if name.startswith(f"{code}.paper.") and name.endswith(".vectors")]

"""A language's space as it was before alignment, which is where the paper paraphrases.

A translation matrix flattens the directions that do not translate, and paraphrase needs them. To save room, a model
keeps the aligned vectors alone, with a least-squares map back.
"""

from collections.abc import Mapping

import numpy as np

from xlgen.alignment.maps import translation_matrix
from xlgen.spaces.neighbours import unit

Arrays = Mapping[str, np.ndarray]
_FUNCTIONS = [
    f"{relation}.{name}" for relation in ("AN", "PN") for name in ("composition", "decomposition", "reversal")
]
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


def own_space(model: Arrays, code: str) -> Arrays:
    """The vocabularies and the functions of one language, as `PhraseSpace` takes them."""
    if f"{code}.own.map" not in model:  # the shared space of lemmas flattens nothing
        return model
    arrays = {name: model[name] for name in model if name.startswith(f"{code}.paper.")}
    back = model[f"{code}.own.map"].astype(np.float32)
    arrays |= {name: unit(arrays[name]) @ back for name in _vector_names(arrays, code)}
    return arrays | {name: model[f"{code}.own.{name}"] * model[f"{code}.own.{name}.steps"] for name in _FUNCTIONS}


def _vector_names(arrays: Arrays, code: str) -> list[str]:
    return [name for name in arrays if name.startswith(f"{code}.paper.") and name.endswith(".vectors")]

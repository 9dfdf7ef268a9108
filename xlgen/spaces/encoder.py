"""Word vectors from a Hugging Face sentence encoder."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from xlgen.errors import XlgenError
from xlgen.spaces.neighbours import unit


def check_encoder() -> None:
    if find_spec("sentence_transformers") is None:
        raise XlgenError('An encoder needs the optional extra. In a clone, run: pip install ".[encoder]"')


def encode_words(words: Sequence[str], model_name: str) -> np.ndarray:
    """One unit vector for each word, from the encoder of that name or in that folder."""
    check_encoder()
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(model_name, device="cpu")
    except OSError as error:
        raise XlgenError(f"The encoder {model_name!r} could not be loaded. Check its name. ({error})") from error
    return unit(model.encode(list(words), batch_size=256, show_progress_bar=False))

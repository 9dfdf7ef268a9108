"""Word vectors from a Hugging Face sentence encoder."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

import numpy as np

from xlgen.errors import XlgenError
from xlgen.parallel.processes import usable_cores
from xlgen.parallel.shards import map_shards
from xlgen.spaces.neighbours import unit

_BATCH = 128


def check_encoder() -> None:
    if find_spec("sentence_transformers") is None:
        raise XlgenError('An encoder needs the optional extra. In a clone, run: pip install ".[encoder]"')


def encode_words(words: Sequence[str], model_name: str, advance: Callable[[int], object] = int) -> np.ndarray:
    """One unit vector for each word, from the encoder of that name or in that folder.

    A batch holds words of equally many pieces, so no work goes into padding. Each core takes whole batches, which
    scales better than sharing each small product among the cores.
    """
    check_encoder()
    import torch
    from sentence_transformers import SentenceTransformer

    try:
        model = SentenceTransformer(model_name, device="cpu").eval()
    except OSError as error:
        raise XlgenError(f"The encoder {model_name!r} could not be loaded. Check its name. ({error})") from error
    prompt = model.prompts.get(model.default_prompt_name or "", "")

    def prepare(rows: Any) -> dict[str, Any]:
        preprocess = getattr(model, "preprocess", None) or model.tokenize  # its name in earlier versions
        return preprocess([prompt + words[row] for row in rows])

    def encode(features: dict[str, Any]) -> np.ndarray:
        with torch.inference_mode():
            return model(features)["sentence_embedding"].float().numpy()

    mask = prepare(range(len(words))).get("attention_mask")
    order = np.arange(len(words)) if mask is None else np.argsort(mask.numpy().sum(axis=1), kind="stable")
    batches = (prepare(order[start : start + _BATCH]) for start in range(0, len(words), _BATCH))
    parts, threads = [], torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(usable_cores()) as pool:
            for vectors in map_shards(encode, batches, pool, ahead=2 * usable_cores()):
                parts.append(vectors)
                advance(len(vectors))
    finally:
        torch.set_num_threads(threads)
    return unit(np.vstack(parts)[np.argsort(order)], in_place=True)

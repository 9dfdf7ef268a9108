"""What the translators of phrases and of single words share: the calls, their checks, batches and the threshold."""

import gc
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from xlgen.arguments import check_argument, is_missing
from xlgen.errors import XlgenError
from xlgen.translate.results import Method, Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_TOP = 100
_METHODS = get_args(Method)
BATCH_SIZE = 1024  # Twice as many are 1% faster on a long list, but leave cores idle on a short one.


class TranslatorShell(ABC):
    """Translates from `source` to `target`. It may be shared between threads."""

    source: str
    target: str

    def translate(
        self, phrase: str, top: int = 1, threshold: float = 0.0, method: Method = "best", explain: bool = False
    ) -> Result:
        """Up to `top` translations whose confidence reaches `threshold`; with `explain`, each with its evidence."""
        _check_call(top, threshold, method)
        return self._translate_batch([phrase], top, threshold, method, explain)[0]

    def translate_many(
        self,
        phrases: Iterable[str],
        top: int = 1,
        threshold: float = 0.0,
        method: Method = "best",
        explain: bool = False,
        executor: "Executor | None" = None,
    ) -> Iterator[Result]:
        """One result for each phrase, in order. Phrases are read lazily, and translated in batches: by this thread,
        or on `executor`."""
        if isinstance(phrases, str):
            raise XlgenError("translate_many takes a list of phrases. For one phrase, call translate.")
        if not isinstance(phrases, Iterable) or getattr(phrases, "ndim", 1) != 1:  # A DataFrame yields its labels.
            raise XlgenError(f"translate_many takes a list of phrases or one column, not {type(phrases).__name__}.")
        if executor is not None and not hasattr(executor, "submit"):
            raise XlgenError("`executor` must be an Executor, such as open_executor gives.")
        _check_call(top, threshold, method)
        remaining = iter(phrases)
        batches = iter(lambda: list(islice(remaining, BATCH_SIZE)), [])
        translate = partial(self._translate_in_bulk, top=top, threshold=threshold, method=method, explain=explain)
        if executor is None:
            return (result for batch in batches for result in translate(batch))
        from xlgen.parallel.shards import map_shards

        return chain.from_iterable(map_shards(translate, batches, executor))

    @abstractmethod
    def _answer(self, phrases: list[str], top: int, method: Method, explain: bool) -> list[Result]:
        """One result for each phrase, whatever its confidence."""

    def _translate_in_bulk(self, phrases: list[str], **options: Any) -> list[Result]:
        with _tuned_for_batches():
            return self._translate_batch(phrases, **options)

    def _translate_batch(
        self, phrases: list[str], top: int, threshold: float, method: Method, explain: bool
    ) -> list[Result]:
        texts = [phrase for phrase in phrases if isinstance(phrase, str)]
        results = self._answer(texts, top, method, explain) if texts else []
        if len(texts) < len(phrases):
            answers = iter(results)
            results = [next(answers) if isinstance(phrase, str) else missing_result(phrase) for phrase in phrases]
        return [withhold_doubtful(result, threshold) for result in results] if threshold else results

    def _sign(self, kind: str, contents: Any) -> str:
        """A signature: what `contents`, as JSON, digest to, and the direction."""
        from hashlib import sha256

        digest = sha256(json.dumps(contents).encode()).hexdigest()
        return f"model:{kind}{digest[:10]}|pair:{self.source}-{self.target}"


@contextmanager
def _tuned_for_batches() -> Iterator[None]:
    """A batch makes many small objects and no cycles, so collecting during it would waste a third of its time."""
    # Once glibc has freed a block this large, it reuses the memory of smaller arrays and stops asking for fresh pages.
    np.empty(30 << 20, np.uint8)
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def missing_result(phrase: object) -> Result:
    """The answer for what is no string: a status for an empty cell, and an error for anything else."""
    if not is_missing(phrase):
        check_argument("phrase", phrase, str)
    return Result("", "missing", (), "there is no text")


def _check_call(top: int, threshold: float, method: Method) -> None:
    if type(top) is not int or type(threshold) is not float:
        check_argument("top", top, int)
        check_argument("threshold", threshold, float)
    if method not in _METHODS:
        raise XlgenError(f"There is no method {method!r}. Choose best, paper or word.")
    if not 1 <= top <= MAX_TOP or not 0 <= threshold <= 1:
        raise XlgenError(f"Choose a top from 1 to {MAX_TOP}, and a threshold from 0 to 1.")


def withhold_doubtful(result: Result, threshold: float) -> Result:
    if result.best and result.best.confidence < threshold:
        reason = f"the best confidence is {result.best.confidence:.2f}, under the threshold of {threshold:g}"
        return Result(result.source, "below-threshold", (), reason)
    result.translations = tuple(found for found in result.translations if found.confidence >= threshold)
    return result

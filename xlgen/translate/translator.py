"""The public translator of words and noun phrases."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, get_args

from xlgen.errors import XlgenError
from xlgen.languages.tokens import key_of
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, KIND, Direction
from xlgen.translate.best import BestMethod
from xlgen.translate.results import Method, Result, Translation

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from xlgen.translate.paper import PaperMethod
    from xlgen.translate.word_translator import WordTranslator

MAX_TOP = 100
_METHODS = get_args(Method)
_BATCH_SIZE = 1024
_LEAST_PROBABILITY = 1e-4

AnyPath = str | os.PathLike[str]
Terms = AnyPath | Iterable[tuple[str, str]]


def load(
    model: AnyPath | None = None,
    source: str | None = None,
    target: str | None = None,
    glossary: Terms | None = None,
    domain: AnyPath | None = None,
) -> "Translator | WordTranslator":
    """Open the bundled English-Italian model, or the one in the folder `model`.

    A language left out is the model's other one. `glossary` is a file of approved terms, or the pairs themselves;
    `domain` is a document, or a folder of them, in the target language, whose wording is preferred.
    """
    folder = ModelFolder(BUNDLED if model is None else model)
    if folder.manifest["kind"] == "words":
        from xlgen.translate.word_translator import WordTranslator

        return WordTranslator(folder, source, target, glossary, domain)
    if folder.manifest["kind"] != KIND:
        raise XlgenError(f"{folder.path} is a model for {folder.manifest['kind']}. Use it with `xlgen sentences`.")
    return Translator(folder, source, target, glossary, domain)


class Translator:
    """Translates from `source` to `target`. It may be shared between threads, and sent to other processes."""

    def __init__(
        self,
        folder: ModelFolder,
        source: str | None = None,
        target: str | None = None,
        glossary: Terms | None = None,
        domain: AnyPath | None = None,
    ) -> None:
        self.source, self.target = folder.direction(source, target)
        self._folder = folder
        self._direction = Direction(folder, folder.manifest, self.source, self.target)
        self.source_language = self._direction.source
        self._best = BestMethod(self._direction)
        self._approved: dict[str, str] = {}
        self._terms: list[tuple[str, str]] = []
        self._vector_methods: dict[str, PaperMethod] = {}
        self._word_probabilities = lru_cache(1 << 17)(self._find_word_probabilities)
        if glossary is not None:
            self._use_glossary(glossary)
        if domain is not None:
            from xlgen.terms.domain import read_domain

            self._best.engine.domain = read_domain(domain, self._direction.target)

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
        _check_call(top, threshold, method)
        remaining = iter(phrases)
        batches = iter(lambda: list(islice(remaining, _BATCH_SIZE)), [])
        translate = partial(self._translate_batch, top=top, threshold=threshold, method=method, explain=explain)
        if executor is None:
            return (result for batch in batches for result in translate(batch))
        from xlgen.parallel.shards import map_shards

        return chain.from_iterable(map_shards(translate, batches, executor))

    def reversed(self) -> "Translator":
        """The translator for the other direction, with the same glossary."""
        return Translator(self._folder, self.target, self.source, [(b, a) for a, b in self._terms] or None)

    def word_probability(self, source_word: str, target_word: str) -> float:
        """p(target word | source word) out of context, whatever the inflection. Never 0."""
        return self._word_probabilities(source_word).get(
            key_of(target_word.rpartition("'")[2] or target_word), _LEAST_PROBABILITY
        )

    @cached_property
    def signature(self) -> str:
        """Names the model, the direction, and any glossary or domain."""
        from hashlib import sha256

        domain = self._best.engine.domain and self._best.engine.domain.checksum
        digest = sha256(json.dumps([self._folder.manifest, self._terms, domain]).encode()).hexdigest()
        return f"model:{digest[:10]}|pair:{self.source}-{self.target}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, self._parcel

    @cached_property
    def _parcel(self) -> tuple[bytes, bytes]:
        """A name of its own, and what another process needs to open it: the model's place, and the user's data."""
        import pickle

        model = None if self._folder.path == BUNDLED else self._folder.path.resolve()
        return os.urandom(16), pickle.dumps((model, self.source, self._terms, self._best.engine.domain, self.signature))

    def _use_glossary(self, glossary: Terms) -> None:
        from xlgen.formats.dictionary import read_dictionary
        from xlgen.terms.glossary import Glossary

        is_file = isinstance(glossary, str | os.PathLike)
        self._terms = list(read_dictionary(glossary, languages=(self.source, self.target)) if is_file else glossary)  # type: ignore[arg-type]
        approved = Glossary(self._terms, self._direction)
        self._best.parser.wordings.append(approved)
        self._approved = approved.approved

    def _translate_batch(
        self, phrases: list[str], top: int, threshold: float, method: Method, explain: bool
    ) -> list[Result]:
        engine = self._best if method == "best" else self._vector_method(method)
        results = engine.translate(phrases, top, explain)
        if self._approved:
            results = [self._approve(result, explain) for result in results]
        return [_filter(result, threshold) for result in results] if threshold else results

    def _vector_method(self, method: Method) -> "PaperMethod":
        from xlgen.translate.paper import PaperMethod

        if method not in self._vector_methods:
            self._vector_methods[method] = PaperMethod(self._direction, composes=method == "paper")
        return self._vector_methods[method]

    def _approve(self, result: Result, explain: bool) -> Result:
        """A phrase that is itself in the glossary gets its entry to the letter, whatever kind of phrase it is."""
        text = self._approved.get(key_of(result.source))
        if text is None:
            return result
        parsed = result.best if result.best and result.best.text == text else None
        links = tuple((i, j) for i in range(len(result.source.split())) for j in range(len(text.split())))
        adjective, noun = (parsed.adjective, parsed.noun) if parsed else (None, None)
        return Result(
            result.source,
            "ok",
            (Translation(text, adjective, noun, 1, 1, links, {"glossary": 1} if explain else None),),
        )

    def _find_word_probabilities(self, word: str) -> dict[str, float]:
        return self._best.word_probabilities(word.rpartition("'")[2] or word, _LEAST_PROBABILITY)


@lru_cache(2)
def _reopen(name: bytes, contents: bytes) -> Translator:
    """A worker opens each translator once, however many shards bring it, and so keeps the words that it has read."""
    import pickle

    model, source, terms, domain, signature = pickle.loads(contents)
    translator = Translator(ModelFolder(model or BUNDLED, KIND), source, glossary=terms or None)
    translator._best.engine.domain = domain
    if translator.signature != signature:
        raise XlgenError(f"A worker has another model at {model or BUNDLED}. Give every machine the same one.")
    return translator


def _check_call(top: int, threshold: float, method: Method) -> None:
    if method not in _METHODS:
        raise XlgenError(f"There is no method {method!r}. Choose best, paper or word.")
    if not 1 <= top <= MAX_TOP or not 0 <= threshold <= 1:
        raise XlgenError(f"Choose a top from 1 to {MAX_TOP}, and a threshold from 0 to 1.")


def _filter(result: Result, threshold: float) -> Result:
    if result.best and result.best.confidence < threshold:
        reason = f"the best confidence is {result.best.confidence:.2f}, under the threshold of {threshold:g}"
        return Result(result.source, "below-threshold", (), reason)
    result.translations = tuple(found for found in result.translations if found.confidence >= threshold)
    return result

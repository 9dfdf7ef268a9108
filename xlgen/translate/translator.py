"""The public translator of words, terms and rows of a list."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from xlgen.errors import XlgenError
from xlgen.model.fields import check_field
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, KIND, Direction
from xlgen.terms.candidates import GivenPairs, Stored
from xlgen.translate.best import BestMethod
from xlgen.translate.results import DOUBTFUL, Method, Result, Translation, align_all
from xlgen.translate.shell import TranslatorShell

if TYPE_CHECKING:
    from xlgen.terms.stack import WordingStack
    from xlgen.terms.user_wording import UserWording
    from xlgen.translate.labels.translator import LabelTranslator
    from xlgen.translate.paper import PaperMethod
    from xlgen.translate.word_probabilities import WordProbabilities
    from xlgen.translate.word_translator import WordTranslator

AnyPath = str | os.PathLike[str]
_RIVALS = 20  # translations among which one without a forbidden wording is sought


def load(
    model: AnyPath | None = None,
    source: str | None = None,
    target: str | None = None,
    glossary: GivenPairs | None = None,
    domain: AnyPath | Iterable[AnyPath] | None = None,
    *,
    field: str | None = None,
    memory: GivenPairs | None = None,
    encoding: str | None = None,
) -> "Translator | WordTranslator":
    """Open the bundled English-Italian model, or the one in the folder `model`.

    A language left out is the model's other one. `glossary` holds approved terms and `memory` earlier translations:
    each is a file, a list of files, or the pairs themselves. `field` names the subject, such as `food`.
    `domain` is documents, folders or texts in the target language, whose wording is preferred.
    """
    folder = ModelFolder(BUNDLED if model is None else model)
    if folder.manifest["kind"] not in (KIND, "words"):
        use = "--memory" if folder.manifest["kind"] == "memory" else "`xlgen sentences`"
        raise XlgenError(f"{folder.path} is a model for {folder.manifest['kind']}. Use it with {use}.")
    source, target = folder.direction(source, target)
    if folder.manifest["kind"] == KIND:
        wording = None
        if glossary is not None or memory is not None:
            from xlgen.terms.user_wording import read_user_wording

            wording = read_user_wording(glossary, memory, Direction(folder, folder.manifest, source, target), encoding)
        return Translator(folder, source, wording, domain, field)
    from xlgen.terms.user_wording import UserWording, read_glossaries
    from xlgen.translate.word_translator import WordTranslator

    for option, value in (("domain", domain), ("field", field), ("memory", memory)):
        if value:
            raise XlgenError(f"{folder.path} translates single words, and cannot use --{option}. Try --glossary.")
    return WordTranslator(
        folder, source, UserWording(read_glossaries(glossary, (source, target), encoding)).index.pairs()
    )


class Translator(TranslatorShell):
    """Translates from `source` to `target`. It may be shared between threads, and sent to other processes."""

    def __init__(
        self,
        folder: ModelFolder,
        source: str | None = None,
        wording: "UserWording | None" = None,
        domain: AnyPath | Iterable[AnyPath] | None = None,
        field: str | None = None,
    ) -> None:
        self.source, self.target = folder.direction(source, None)
        self.field = check_field(field)
        self._folder, self._wording = folder, wording
        self._direction = Direction(folder, folder.manifest, self.source, self.target)
        self.source_language = self._direction.source
        self._stack: WordingStack | None = wording.stack(self._direction) if wording else None
        self._best = BestMethod(self._direction, wordings=self._stack.wordings if self._stack else (), field=self.field)
        self._vector_methods: dict[str, PaperMethod] = {}
        if domain is not None:
            from xlgen.terms.domain import read_domain

            self._best.engine.domain = read_domain(domain, self._direction.target)

    @property
    def direction(self) -> Direction:
        return self._direction

    @property
    def stack(self) -> "WordingStack | None":
        """The user's glossaries and memories, if any."""
        return self._stack

    def reversed(self) -> "Translator":
        """The translator for the other direction, with the same field, glossaries and memories."""
        return Translator(self._folder, self.target, self._wording and self._wording.reversed(), field=self.field)

    def with_field(self, field: str | None) -> "Translator":
        """The same translator for another field."""
        translator = Translator(self._folder, self.source, self._wording, field=field)
        translator._best.engine.domain = self._best.engine.domain
        return translator

    def with_memory(self, memory: GivenPairs, encoding: str | None = None) -> "Translator":
        """The same translator with one more memory, which comes after those that it has."""
        from xlgen.terms.user_wording import UserWording, read_memories

        known = self._wording or UserWording()
        wording = UserWording(known.termbases, [*known.memories, *read_memories(memory, self._direction, encoding)])
        translator = Translator(self._folder, self.source, wording, field=self.field)
        translator._best.engine.domain = self._best.engine.domain
        return translator

    def word_probability(self, source_word: str, target_word: str) -> float:
        """p(target word | source word) out of context, whatever the inflection. Never 0."""
        return self._word_probabilities(source_word, target_word)

    @cached_property
    def _word_probabilities(self) -> "WordProbabilities":
        from xlgen.translate.word_probabilities import WordProbabilities

        return WordProbabilities(self._direction, self._best.parser)

    @cached_property
    def signature(self) -> str:
        """Names the model, the direction, and any field, glossary, memory or domain."""
        domain = self._best.engine.domain and self._best.engine.domain.checksum
        wording = self._wording.fingerprint() if self._wording else []
        return self._sign("", [self._folder.manifest, wording, domain, self.field])

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, self._parcel

    @cached_property
    def _parcel(self) -> tuple[bytes, bytes]:
        """A unique name, and what another process needs to open it: the model's place, and the user's data."""
        import pickle

        model = None if self._folder.path == BUNDLED else self._folder.path.resolve()
        contents = model, self.source, self._wording, self._best.engine.domain, self.field, self.signature
        return os.urandom(16), pickle.dumps(contents)

    def _answer(self, phrases: list[str], top: int, method: Method, explain: bool) -> list[Result]:
        results = self._compose(phrases, top, method, explain)
        if self._stack is None:
            return results
        restricted = {at: found for at, phrase in enumerate(phrases) if (found := self._stack.restriction(phrase))}
        rivals = self._compose([phrases[at] for at in restricted], top + _RIVALS, method, explain) if restricted else []
        for (at, restriction), result in zip(restricted.items(), rivals, strict=True):
            results[at] = _without_forbidden(result, restriction.allows, top)
        return [_prefer_stored(result, self._stack.stored(result.source)[:top], explain) for result in results]

    def _compose(self, phrases: list[str], top: int, method: Method, explain: bool) -> list[Result]:
        if method != "best":
            return self._vector_method(method).translate(phrases, top, explain)
        if (self.field == "software" or self._wording) and self._labels and self._labels.takes_any_row:
            return self._labels.translate(phrases, top, explain)
        results = self._best.translate(phrases, top, explain)
        is_answered = all(result.translations and result.translations[0].confidence >= DOUBTFUL for result in results)
        return results if is_answered or not self._labels else self._labels.add_commands(results, top, explain)

    @cached_property
    def _labels(self) -> "LabelTranslator | None":
        """None, if the model was trained without translation memories."""
        if f"labels.{self._direction.name}.counts" not in self._folder:
            return None
        from xlgen.translate.labels.translator import LabelTranslator

        memories = [memory.arrays for memory in self._wording.memories] if self._wording else []
        return LabelTranslator(self._best, self.field, self._stack.glossary if self._stack else None, memories)

    def _vector_method(self, method: Method) -> "PaperMethod":
        from xlgen.translate.paper import PaperMethod

        if method not in self._vector_methods:
            self._vector_methods[method] = PaperMethod(self._direction, composes=method == "paper")
        return self._vector_methods[method]


def _without_forbidden(result: Result, allows: Callable[[str], bool], top: int) -> Result:
    allowed = tuple(translation for translation in result.translations if allows(translation.text))
    if result.translations and not allowed:
        return Result(result.source, "unknown-word", (), "the glossary forbids every wording that is known for this")
    result.translations = allowed[:top]
    return result


def _prefer_stored(result: Result, stored: Sequence[Stored], explain: bool) -> Result:
    """A row that the user's wording holds gets that translation to the letter, whatever kind of row it is."""
    if not stored:
        return result
    composed = {translation.text: translation for translation in result.translations}
    translations = []
    for text, origin, confidence, explanation in stored:
        alignment = align_all(len(result.source.split()), len(text.split()))
        translation = Translation(text, None, None, confidence, 1 / len(stored), alignment, origin=origin)
        if same := composed.get(text):
            translation.adjective, translation.noun, translation.cell = same.adjective, same.noun, same.cell
        if explain:
            translation.evidence, translation.explanation = {origin: 1}, explanation
        translations.append(translation)
    return Result(result.source, "ok", tuple(translations))


@lru_cache(2)
def _reopen(name: bytes, contents: bytes) -> Translator:
    """A worker opens each translator once, however many shards bring it, and so keeps the words that it has read."""
    import pickle

    model, source, wording, domain, field, signature = pickle.loads(contents)
    translator = Translator(ModelFolder(model or BUNDLED, KIND), source, wording, field=field)
    translator._best.engine.domain = domain
    if translator.signature != signature:
        raise XlgenError(f"A worker has another model at {model or BUNDLED}. Give every machine the same one.")
    return translator

"""The stages that read each language's own text."""

from concurrent.futures import Executor
from functools import cached_property, partial
from pathlib import Path

from xlgen.corpus.corpus import Corpus
from xlgen.parallel.cache import Place, Stage
from xlgen.spaces.cbow import CbowSettings
from xlgen.spaces.space import Space
from xlgen.training.annotation import annotate, tokenise
from xlgen.training.config import Config
from xlgen.training.dictionary import Translatable, read_translatables
from xlgen.training.new_language import derive_resources
from xlgen.training.no_corpus import vocabulary_text
from xlgen.training.planning import Planner, later
from xlgen.training.resources import Resources, load_resources
from xlgen.training.spaces import Limits, build_cbow_space, build_count_space, build_imported_space

SIDES = (0, 1)


class TextStages:
    """Every list is by side."""

    def __init__(self, config: Config, folder: Path, executor: Executor | None = None) -> None:
        self.config, self._folder, self._executor, self._plan = config, folder, executor, Planner(folder)
        self._sides = (config.source, config.target)
        self.codes = (config.source.language, config.target.language)
        self.gensim_seconds: list[float] = []

    @cached_property
    def dictionary(self) -> Stage[list[Translatable]]:
        senses = [side.senses for side in self._sides]
        return self._plan("dictionary", read_translatables)(self.config.dictionary, self.codes, senses)

    @cached_property
    def resources(self) -> list[Stage[Resources]]:
        return [self._resources(side) for side in SIDES]

    @cached_property
    def corpora(self) -> list[Stage[Corpus]]:
        return [self._corpus(side) for side in SIDES]

    @cached_property
    def spaces(self) -> list[Stage[Space]]:
        return [self._space(side) for side in SIDES]

    def _resources(self, index: int) -> Stage[Resources]:
        side, wordfreq = self._sides[index], self.config.wordfreq
        if side.grammar and side.lexicon:
            return self._plan(f"{side.language} lexicon", load_resources)(
                side.language, side.grammar, side.lexicon, wordfreq
            )
        grammars = [found.grammar for found in self._sides]
        derive = self._plan(f"{side.language} derived lexicon", derive_resources)
        return derive(side.language, grammars, side.lexicon, side.texts, later(self.dictionary), index, wordfreq)

    def _corpus(self, index: int) -> Stage[Corpus]:
        side = self._sides[index]
        if side.vectors and not side.texts:
            text = self._plan(f"{side.language} vocabulary", vocabulary_text)(side.vectors, self.config.max_words)
        else:
            read = partial(tokenise, executor=self._executor)
            text = self._plan(f"{side.language} tokens", read, None, " tokens", Place.HERE)(side.texts)
        tag = self._plan(
            f"{side.language} tags", partial(annotate, executor=self._executor), None, " tokens", Place.HERE
        )
        return tag(later(text), later(self.resources[index]))

    def _space(self, index: int) -> Stage[Space]:
        """gensim fills every core, and a count space takes the most memory, so either is built alone."""
        side, config = self._sides[index], self.config
        limits = Limits(config.min_count, config.max_words, config.phrases)
        given = later(self.corpora[index]), later(self.resources[index]), limits
        if side.vectors:
            load = self._plan(f"{side.language} imported vectors", build_imported_space)
            return load(*given, file=side.vectors, window=config.window, has_text=bool(side.texts))
        if config.space == "count":
            count = partial(build_count_space, executor=self._executor)
            stage = self._plan(f"{side.language} count vectors", count, None, " tokens", Place.ALONE)
            return stage(*given, config.dimensions, config.window, config.seed)
        settings = CbowSettings(
            config.dimensions, config.window, config.negative, config.sample, config.epochs, config.seed
        )
        cbow = partial(
            build_cbow_space, scratch=self._folder, timed=self.gensim_seconds.append, executor=self._executor
        )
        return self._plan(f"{side.language} vectors", cbow, config.epochs, "epoch", Place.ALONE)(*given, settings)

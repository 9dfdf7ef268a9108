"""The stages of a phrase model, and what each depends on. Nothing runs until a stage's `product` is asked for."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from xlgen.alignment.spaces import LEMMAS
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.word_links import ROUNDS
from xlgen.languages.tags import ADJ, NOUN
from xlgen.parallel.cache import Place, Stage
from xlgen.spaces.cbow import CbowSettings
from xlgen.spaces.space import Space
from xlgen.training.aligned import align_parallel_text
from xlgen.training.annotation import annotate, tokenise
from xlgen.training.assembly import add_arrays, gather_references, join_tables
from xlgen.training.attachment_tables import proposal_arrays
from xlgen.training.bilingual import Bilingual, gather_bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.composition import train_composition, train_selections
from xlgen.training.config import Config
from xlgen.training.dictionary import Translatable, read_translatables
from xlgen.training.direction import (
    FITTING_STEPS,
    Arrays,
    Parts,
    Scoring,
    calibrate_fields,
    direction_arrays,
    fit_direction,
    score_without_references,
)
from xlgen.training.form_space import FormSpace, encode_phrases, form_space, form_space_arrays
from xlgen.training.formations import spelling_arrays
from xlgen.training.inventory import Inventories, take_inventories
from xlgen.training.label_stage import label_arrays
from xlgen.training.language_tables import language_arrays
from xlgen.training.lists.evidence import ListEvidence, weigh_lists
from xlgen.training.lists.learned import Knowledge, Lists, learn_lists
from xlgen.training.monolingual import Counted, count_side
from xlgen.training.new_language import derive_resources
from xlgen.training.no_corpus import assume_counts, vocabulary_text
from xlgen.training.paper_space import Choice, choose_alignment, form_pairs, paper_arrays
from xlgen.training.planning import Planner, all_later, later
from xlgen.training.pooling import POOLED_EVIDENCE, pool_candidates
from xlgen.training.references import ReferenceSet, read_all_references
from xlgen.training.resources import Resources, load_resources
from xlgen.training.shared_space import LemmaSpace, encode_lemmas, lemma_space
from xlgen.training.similarity import Similar, find_similar, measure_hubness
from xlgen.training.spaces import Limits, build_cbow_space, build_count_space, build_imported_space
from xlgen.training.usage_tables import usage_arrays

SIDES = (0, 1)


class TextStages:
    """What each language's own text gives. Every list is by side."""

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


class EvidenceStages(TextStages):
    """The entries of both languages, and what joins them."""

    @cached_property
    def lists(self) -> Stage[Lists | None]:
        return self._plan("lists", learn_lists)(
            self.config.list_files, all_later(self.resources), self.config.list_pairs
        )

    @cached_property
    def inventories(self) -> Stage[Inventories]:
        return self._plan("inventories", take_inventories)(
            languages=all_later(self.resources),
            corpora=all_later(self.corpora),
            dictionary=later(self.dictionary),
            lists=later(self.lists),
            max_rare_words=self.config.rare_words,
        )

    @cached_property
    def counted(self) -> list[Stage[Counted]]:
        return [self._counted(side) for side in SIDES]

    @cached_property
    def bilingual(self) -> Stage[Bilingual]:
        names = [(a.name, b.name) for a, b in zip(*(side.parallel for side in self._sides), strict=True)]
        alignments = self._plan("word links", align_parallel_text, ROUNDS, "round")(all_later(self.corpora), names)
        return self._plan("word pairs", gather_bilingual)(
            alignments=None if {"links", "phrase-links"} <= set(self.config.without) else later(alignments),
            corpora=all_later(self.corpora),
            inventories=later(self.inventories),
            languages=all_later(self.resources),
            rows=later(self.dictionary),
            holds_out=not self.config.has_references,
        )

    @cached_property
    def lemma_space(self) -> Stage[LemmaSpace]:
        encode = self._plan("encoder", encode_lemmas, None, " words", Place.HERE)
        return self._plan("alignment", lemma_space)(
            spaces=all_later(self.spaces),
            inventories=later(self.inventories),
            encoded=later(encode(later(self.inventories), self.config.encoder)),
            bilingual=later(self.bilingual),
            words=self.config.context_words,
            dimensions=self.config.context_dimensions,
        )

    @cached_property
    def hubness(self) -> list[Stage[list[np.ndarray]]]:
        return [
            self._plan(f"{self.codes[side]} hubness", measure_hubness)(side, later(self.lemma_space)) for side in SIDES
        ]

    @cached_property
    def similar(self) -> list[Stage[Similar]]:
        inventories, space = later(self.inventories), later(self.lemma_space)
        stages = (self._plan(f"{code} neighbours", find_similar) for code in self.codes)
        return [stage(side, inventories, space, later(self.hubness[1 - side])) for side, stage in enumerate(stages)]

    def list_evidence(self, knowledge: Knowledge) -> Stage[ListEvidence | None]:
        stage = self._plan(self._named("list evidence", knowledge), weigh_lists)
        return stage(later(self.lists), later(self.inventories), all_later(self.resources), self._effective(knowledge))

    def candidates(self, side: int, knowledge: Knowledge, without: Sequence[str]) -> Stage[Candidates]:
        return self._plan(self._named(f"{self.codes[side]} candidates", knowledge), pool_candidates)(
            side=side,
            inventories=later(self.inventories),
            bilingual=later(self.bilingual),
            lists=later(self.list_evidence(knowledge)),
            similar=later(self.similar[side]),
            space=later(self.lemma_space),
            hubness=all_later(self.hubness),
            without=sorted(set(without) & set(POOLED_EVIDENCE)),
        )

    def _counted(self, index: int) -> Stage[Counted]:
        side = self._sides[index]
        given = index, later(self.corpora[index]), later(self.inventories), later(self.resources[index])
        if side.adjective_side:
            return self._plan(f"{side.language} assumed counts", assume_counts)(*given, side.adjective_side)
        return self._plan(f"{side.language} counts", partial(count_side, executor=self._executor), place=Place.HERE)(
            *given
        )

    def _effective(self, knowledge: Knowledge) -> Knowledge:
        """With no row held out, all three models are one."""
        return knowledge if any(group.held_out for group in self.config.lists) else Knowledge.ALL

    def _named(self, name: str, knowledge: Knowledge) -> str:
        return name + self._effective(knowledge).value


class Pipeline(EvidenceStages):
    """The model's arrays."""

    @cached_property
    def references(self) -> Stage[list[list[ReferenceSet]]]:
        return self._plan("references", read_all_references)(self.config.references, self.codes)

    @cached_property
    def form_pairs(self) -> Stage[np.ndarray]:
        return self._plan("form pairs", form_pairs)(
            all_later(self.spaces), later(self.inventories), later(self.bilingual)
        )

    @cached_property
    def choice(self) -> Stage[Choice]:
        choose = self._plan("choice of alignment", choose_alignment)
        return choose(all_later(self.spaces), later(self.form_pairs), self.config.alignment, self.config.seed_size)

    @cached_property
    def form_space(self) -> Stage[FormSpace]:
        spaces, counted = all_later(self.spaces), all_later(self.counted)
        encode = self._plan("encoded phrases", encode_phrases, None, " phrases", Place.HERE)
        return self._plan("forms", form_space)(
            spaces=spaces,
            lemma_space=later(self.lemma_space),
            encoded=later(encode(spaces, counted, self.config.encoder)),
            inventories=later(self.inventories),
            counted=counted,
            languages=all_later(self.resources),
            bilingual=later(self.bilingual),
            sizes=self._paper_sizes,
        )

    @cached_property
    def paper(self) -> Stage[Arrays]:
        if LEMMAS in self.config.alignment:
            return self._plan("paper functions", form_space_arrays)(later(self.form_space))
        stage = self._plan("paper functions", paper_arrays)
        return stage(all_later(self.spaces), self.codes, later(self.form_pairs), later(self.choice), self._paper_sizes)

    @property
    def _paper_sizes(self) -> dict[int, int]:
        return {NOUN: self.config.paper_nouns, ADJ: self.config.paper_adjectives}

    @cached_property
    def composition(self) -> Stage[Arrays]:
        return self._plan("composition", train_composition)(
            space=later(self.lemma_space),
            counted=all_later(self.counted),
            bilingual=later(self.bilingual),
            lists=later(self.list_evidence(Knowledge.TRIAL)),
            candidates=[later(self.candidates(side, Knowledge.TRIAL, without=[])) for side in SIDES],
            seed=self.config.seed,
        )

    @cached_property
    def scorings(self) -> list[Stage[Scoring]]:
        return [self._scoring(side) for side in SIDES]

    def tables(self, knowledge: Knowledge) -> Stage[Parts]:
        parts = [self.composition, *(stage for side in SIDES for stage in self._tables_of(side, knowledge))]
        join = self._plan(self._named("tables", knowledge), join_tables, place=Place.HERE)
        return join(self.codes, all_later(self.counted), later(self.lists), all_later(parts))

    def phrase_model(self, knowledge: Knowledge = Knowledge.ALL) -> Stage[Parts]:
        parts = [self._direction(side, knowledge, self.scorings[side]) for side in SIDES]
        join = self._plan(self._named("phrases", knowledge), add_arrays, place=Place.HERE)
        return join(later(self.tables(knowledge)), all_later(parts))

    @cached_property
    def model(self) -> Stage[Parts]:
        select = self._plan("selections", train_selections)
        parts = [self.paper, select(later(self.lemma_space), all_later(self.counted), self.config.seed)]
        parts.append(
            self._plan("labels", label_arrays)(later(self.phrase_model()), later(self.lists), later(self.dictionary))
        )
        return self._plan("model", add_arrays, place=Place.HERE)(later(self.phrase_model()), all_later(parts))

    def _tables_of(self, side: int, knowledge: Knowledge) -> list[Stage[Arrays]]:
        code, inventories, bilingual = self.codes[side], later(self.inventories), later(self.bilingual)
        counted, languages = all_later(self.counted), all_later(self.resources)
        all_lists, lists = later(self.list_evidence(Knowledge.ALL)), later(self.list_evidence(knowledge))
        return [
            self._plan(f"{code} words", language_arrays)(
                side, languages[side], inventories, counted[side], bilingual, all_lists, later(self.lemma_space)
            ),
            self._plan(f"{code} spelling", spelling_arrays)(
                side, self.codes, inventories, bilingual, all_lists, later(self.similar[side])
            ),
            self._plan(f"{code} links", proposal_arrays)(side, languages, counted[1 - side], bilingual, all_lists),
            self._plan(self._named(f"{code} usage", knowledge), usage_arrays)(
                side, code, inventories, counted[side], lists, self.config.pairs
            ),
        ]

    def _direction(self, side: int, knowledge: Knowledge, scoring: Stage[Scoring]) -> Stage[Arrays]:
        return self._plan(self._named(f"{self.codes[side]} direction", knowledge), direction_arrays)(
            side=side,
            tables=later(self.tables(knowledge)),
            candidates=later(self.candidates(side, knowledge, self.config.without)),
            bilingual=later(self.bilingual),
            lists=later(self.list_evidence(knowledge)),
            scoring=later(scoring),
        )

    def _scoring(self, side: int) -> Stage[Scoring]:
        code, without, tables = self.codes[side], sorted(self.config.without), later(self.tables(Knowledge.TRIAL))
        if not self.config.has_references:
            unlisted = later(self.candidates(side, Knowledge.TRIAL, without=["dictionary", "clues", "lists"]))
            score = self._plan(f"{code} scorers", score_without_references)
            return score(side, tables, unlisted, later(self.bilingual), without, self.config.seed)
        references = self._plan(f"{code} references", gather_references)(
            side, later(self.references), later(self.lists)
        )
        scoring = self._plan(f"{code} scorers", fit_direction, FITTING_STEPS)(
            side=side,
            tables=tables,
            candidates=later(self.candidates(side, Knowledge.TRIAL, without=without)),
            bilingual=later(self.bilingual),
            lists=later(self.list_evidence(Knowledge.TRIAL)),
            references=later(references),
            without=without,
            seed=self.config.seed,
        )
        return self._plan(f"{code} confidence in fields", calibrate_fields)(
            side=side,
            tables=later(self.tables(Knowledge.STRANGER)),
            arrays=later(self._direction(side, Knowledge.STRANGER, scoring)),
            scoring=later(scoring),
            references=later(references),
            without=without,
            seed=self.config.seed,
        )

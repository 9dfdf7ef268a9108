"""The stages that make a phrase model's arrays. Nothing runs until a stage's `product` is asked for."""

from functools import cached_property

import numpy as np

from xlgen.alignment.spaces import LEMMAS
from xlgen.languages.tags import ADJ, NOUN
from xlgen.parallel.cache import Place, Stage
from xlgen.training.assembly import add_arrays, gather_references, join_tables
from xlgen.training.attachment_tables import proposal_arrays
from xlgen.training.composition import train_composition, train_selections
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
from xlgen.training.evidence_stages import EvidenceStages
from xlgen.training.form_space import FormSpace, encode_phrases, form_space, form_space_arrays
from xlgen.training.formations import spelling_arrays
from xlgen.training.label_stage import label_arrays
from xlgen.training.language_tables import language_arrays
from xlgen.training.lists.learned import Knowledge
from xlgen.training.paper_space import Choice, choose_alignment, form_pairs, paper_arrays
from xlgen.training.planning import all_later, later
from xlgen.training.references import ReferenceSet, read_all_references
from xlgen.training.text_stages import SIDES
from xlgen.training.usage_tables import usage_arrays


class Pipeline(EvidenceStages):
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

"""The stages that choose both languages' entries, and gather what joins them."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from xlgen.corpus.word_links import ROUNDS
from xlgen.parallel.cache import Place, Stage
from xlgen.training.aligned import align_parallel_text
from xlgen.training.bilingual import Bilingual, gather_bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.inventory import Inventories, take_inventories
from xlgen.training.lists.evidence import ListEvidence, weigh_lists
from xlgen.training.lists.learned import Knowledge, Lists, learn_lists
from xlgen.training.monolingual import Counted, count_side
from xlgen.training.no_corpus import assume_counts
from xlgen.training.planning import all_later, later
from xlgen.training.pooling import POOLED_EVIDENCE, pool_candidates
from xlgen.training.shared_space import LemmaSpace, encode_lemmas, lemma_space
from xlgen.training.similarity import Similar, find_similar, measure_hubness
from xlgen.training.text_stages import SIDES, TextStages


class EvidenceStages(TextStages):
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

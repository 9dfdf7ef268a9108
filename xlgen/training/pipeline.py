"""From a config to a model folder, stage by stage."""

import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from xlgen.composition.contextual import ROLES
from xlgen.corpus.word_links import ROUNDS
from xlgen.errors import require_gensim
from xlgen.languages.tags import ADJ, NOUN
from xlgen.model.folder import check_replaceable, save_model
from xlgen.model.phrases import KIND
from xlgen.parallel.cache import Place, Stage
from xlgen.parallel.side_by_side import make_stages
from xlgen.spaces.cbow import CbowSettings
from xlgen.training import stages
from xlgen.training.bilingual import link_parallel_text, read_translatables
from xlgen.training.config import Config, read_config
from xlgen.training.inventory import take_inventories
from xlgen.training.monolingual import count_corpus
from xlgen.training.new_language import derive_resources
from xlgen.training.no_corpus import assume_counts, vocabulary_text
from xlgen.training.paper_space import choose_alignment, paper_arrays
from xlgen.training.resources import load_resources
from xlgen.training.shared_space import encode_lemmas

AnyPath = str | os.PathLike[str]


def train(
    config: AnyPath,
    output: AnyPath,
    data_dir: AnyPath | None = None,
    *,
    cache: AnyPath | None = None,
    executor: Executor | None = None,
    **changes: Any,
) -> Path:
    """Build the model that a TOML file describes, with any of its settings overridden by `changes`.

    Finished stages are kept in `cache` (by default, beside `output`), so a second run resumes. With an
    `executor`, its workers tag and count the text, and stages run side by side; with none, all is done in this process.
    """
    start = time.perf_counter()
    settings = read_config(config, data_dir, **changes)
    check_replaceable(output, KIND)
    if settings.space == "cbow" and not (settings.source.vectors and settings.target.vectors):
        require_gensim("Training cbow vectors", 'set space = "count" in the config')
    folder = Path(cache or f"{Path(output).resolve()}.cache")
    folder.mkdir(parents=True, exist_ok=True)
    pipeline = Pipeline(settings, folder, executor)
    stages.check_inputs(pipeline.dictionary.product, pipeline.references.product, settings)
    if executor:
        make_stages([pipeline.model, pipeline.paper, pipeline.choice], executor)
    arrays, manifest = pipeline.model.product
    about = {"xlgen": version("xlgen"), "licence": settings.licence, "sources": settings.sources}
    about["alignment"] = str(pipeline.choice.product)
    save_model(output, KIND, about | {"settings": settings.describe()} | manifest, arrays | pipeline.paper.product)
    share = f", of which gensim's training took {sum(pipeline.gensim_seconds):.1f} s" if pipeline.gensim_seconds else ""
    logging.getLogger("xlgen").info(f"Wrote {output} in {time.perf_counter() - start:.1f} s{share}.")
    return Path(output)


class Pipeline:
    """The stages and what each depends on. Nothing runs until a stage's `product` is asked for."""

    def __init__(self, config: Config, folder: Path, executor: Executor | None = None) -> None:
        stage = partial(Stage, folder)

        def sharded(name: str, work: Callable[..., Any], *inputs: Any, **options: Any) -> Stage[Any]:
            options.setdefault("place", Place.HERE)
            return stage(name, partial(work, executor=executor), *inputs, **options)

        def by_side(name: str, work: Callable[..., Any], *inputs: Any, **options: Any) -> list[Stage[Any]]:
            """A stage for each source language, so that both can run at once."""
            return [stage(f"{code} {name}", work, side, *inputs, **options) for side, code in enumerate(codes)]

        self.gensim_seconds: list[float] = []
        sides = (config.source, config.target)
        codes = tuple(side.language for side in sides)
        self.dictionary = stage(
            "dictionary", read_translatables, config.dictionary, codes, [side.senses for side in sides]
        )
        self.references = stage("references", stages.read_all_references, config.references, codes)
        self.resources = [
            stage(
                f"{side.language} lexicon", load_resources, side.language, side.grammar, side.lexicon, config.wordfreq
            )
            if side.grammar and side.lexicon
            else stage(
                f"{side.language} derived lexicon",
                derive_resources,
                *(side.language, [own.grammar for own in sides], side.lexicon, side.texts),
                *(self.dictionary, index, config.wordfreq),
            )
            for index, side in enumerate(sides)
        ]
        texts = [
            sharded(f"{s.language} tokens", stages.tokenise, s.texts, steps=None, unit=" tokens")
            if s.texts
            else stage(f"{s.language} vocabulary", vocabulary_text, s.vectors, config.max_words)
            for s in sides
        ]
        self.corpora = [
            sharded(f"{code} tags", stages.annotate, text, language, steps=None, unit=" tokens")
            for code, text, language in zip(codes, texts, self.resources, strict=True)
        ]
        cbow = CbowSettings(
            config.dimensions, config.window, config.negative, config.sample, config.epochs, config.seed
        )
        limits = (config.min_count, config.max_words, config.phrases)
        build_cbow = partial(stages.build_space, folder, self.gensim_seconds.append)
        counting = (config.dimensions, config.window, config.seed)
        # gensim fills every core; a count space is built alone too, since it takes the most memory.
        space = partial(sharded, place=Place.ALONE)
        self.spaces = [
            space(f"{code} vectors", build_cbow, corpus, language, limits, cbow, steps=config.epochs, unit="epoch")
            if config.space == "cbow"
            else space(
                f"{code} count vectors",
                stages.build_count_space,
                *(corpus, language, limits, counting),
                steps=None,
                unit=" tokens",
            )
            for code, corpus, language in zip(codes, self.corpora, self.resources, strict=True)
        ]
        for index, side in enumerate(sides):
            if side.vectors:
                self.spaces[index] = stage(
                    f"{side.language} imported vectors",
                    stages.build_imported_space,
                    *(self.corpora[index], self.resources[index], limits),
                    *(side.vectors, config.window, bool(side.texts)),
                )
        names = [(own.name, other.name) for own, other in zip(*(side.parallel for side in sides), strict=True)]
        links = stage("word links", link_parallel_text, self.corpora, names, steps=ROUNDS, unit="round")
        chosen = stage(
            "inventories", take_inventories, self.resources, self.corpora, self.dictionary, config.rare_words
        )
        self.inventories, spellers = chosen.part(0), chosen.part(1)
        self.counted = [
            sharded(
                f"{code} counts", count_corpus, self.corpora[side], self.inventories.part(side), self.resources[side]
            )
            for side, code in enumerate(codes)
        ]
        for index, side in enumerate(sides):
            if not side.texts:
                inputs = (self.corpora[index], self.inventories.part(index), self.resources[index], side.adjective_side)
                self.counted[index] = stage(f"{side.language} assumed counts", assume_counts, *inputs)
        without = sorted(config.without)
        used_links = links if "links" not in without or "phrase-links" not in without else None
        self.bilingual = stage(
            "word pairs",
            stages.gather_bilingual,
            used_links,
            self.corpora,
            self.inventories,
            self.resources,
            self.dictionary,
            not config.references,
        )
        encoded = stage(
            "encoder", encode_lemmas, self.inventories, config.encoder, steps=None, unit=" words", place=Place.HERE
        )
        sizes = (config.context_words, config.context_dimensions)
        self.lemma_space = stage(
            "alignment", stages.align_lemmas, self.spaces, self.inventories, encoded, self.bilingual, sizes
        )
        sizes_by_pos = {NOUN: config.paper_nouns, ADJ: config.paper_adjectives}
        self.form_pairs = stage("form pairs", stages.pair_forms, self.spaces, self.inventories, self.bilingual)
        self.choice = stage(
            "choice of alignment", choose_alignment, self.spaces, self.form_pairs, config.alignment, config.seed_size
        )
        self.paper = stage(
            "paper functions", paper_arrays, self.spaces, codes, self.form_pairs, self.choice, sizes_by_pos
        )
        hubness = by_side("hubness", stages.find_hubness, self.lemma_space)
        likeness = by_side("neighbours", stages.find_neighbours, self.inventories, spellers, self.lemma_space, hubness)
        pool = partial(stage, "candidates", stages.pool_both_ways, self.inventories, self.bilingual, likeness)
        examples = (self.lemma_space, self.counted, self.bilingual, pool([]), config.seed)
        roles = [stage(f"{name} context", stages.fit_context, role, *examples) for role, name in enumerate(ROLES)]
        self.context = stage("context", stages.join_arrays, roles, place=Place.HERE)
        self.fixed = stage(
            "tables",
            stages.pack_tables,
            *(self.resources, self.inventories, spellers, self.counted, self.bilingual, self.lemma_space, config.pairs),
        )
        self.candidates = pool([name for name in without if name in stages.POOLED_EVIDENCE])
        scorers = by_side(
            "scorers",
            stages.fit_scorers,
            *(self.fixed, self.context, self.candidates, self.bilingual, self.references, without, config.seed),
            None if config.references else pool(["dictionary"]),
            steps=3,
        )
        self.model = stage("model", stages.assemble, self.fixed, self.context, scorers, place=Place.HERE)

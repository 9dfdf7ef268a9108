"""Print what is most worth labelling: frequent words and compounds of the training text that no source attests."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.links import IS_ADJECTIVE, IS_BARE
from xlgen.languages.tags import ADJ, TAGS
from xlgen.training.config import read_config
from xlgen.training.lists.learned import Knowledge
from xlgen.training.pipeline import Pipeline

CONFIG = Path(__file__).with_name("en-it.toml")
WELL_ATTESTED = 0.5  # one trusted list, or two weak ones


def main(data_dir: Annotated[Path, typer.Option()], cache: Annotated[Path, typer.Option()], each: int = 4000):
    """`cache` is that of a training run."""
    for row in holes(Pipeline(read_config(CONFIG, data_dir), cache), each):
        print(*row, sep="\t")


def holes(pipeline, each):
    attested = pipeline.list_evidence(Knowledge.ALL).product.attested
    for side, inventory in enumerate(pipeline.inventories.product.sides):
        weights = np.bincount(attested.entries[side], attested.weights[side], len(inventory.lexemes))
        is_word = np.array([lexeme.weight > 0 and lexeme.lemma.islower() for lexeme in inventory.lexemes])
        wanted = np.flatnonzero(is_word & ~inventory.is_term & (inventory.pos <= ADJ) & (weights < WELL_ATTESTED))
        for entry in wanted[np.argsort(-inventory.zipfs[wanted])][:each]:
            yield pipeline.codes[side], inventory.lexemes[entry].lemma, TAGS[inventory.pos[entry]]
    yield from compounds(pipeline, each)


def compounds(pipeline, each):
    """The source's pairs that go together far more often than chance would have it."""
    inventory, edges = pipeline.inventories.product.sides[0], pipeline.counted[0].product.edges
    counts, known = inventory.counts + 20.0, {form for lexeme in inventory.lexemes for form in lexeme.forms}
    strengths = edges.counts**1.5 / np.sqrt(counts[edges.heads] * counts[edges.modifiers])
    strengths *= (IS_ADJECTIVE | IS_BARE)[edges.links] & (np.minimum(edges.heads, edges.modifiers) >= len(PLACEHOLDERS))
    rows = np.argsort(-strengths)[: 5 * each]
    texts = (" ".join(inventory.lexemes[ends[row]].lemma for ends in (edges.modifiers, edges.heads)) for row in rows)
    for text in [text for text in dict.fromkeys(texts) if text not in known and text.islower()][:each]:
        yield pipeline.codes[0], text, "NOUN"


if __name__ == "__main__":
    typer.run(main)

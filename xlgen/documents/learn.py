"""Saving a translation memory as a folder that opens at once."""

import logging

from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.model.folder import ModelFolder, check_replaceable
from xlgen.model.phrases import BUNDLED, KIND, Direction
from xlgen.terms.candidates import GivenPairs
from xlgen.terms.memory import store
from xlgen.terms.memory.learning import learn_memory
from xlgen.terms.user_wording import read_memory_pairs

logger = logging.getLogger("xlgen")


def learn(
    memory: GivenPairs,
    output: AnyPath,
    *,
    model: AnyPath | None = None,
    source: str | None = None,
    target: str | None = None,
    encoding: str | None = None,
) -> int:
    """Learn from translation memories, or from pairs, and save all that was learned in the folder `output`.

    The folder serves both directions. Returns the number of segments that it holds.
    """
    check_replaceable(output, store.KIND)
    folder = ModelFolder(BUNDLED if model is None else model, KIND)
    direction = Direction(folder, folder.manifest, *folder.direction(source, target))
    learned = learn_memory(read_memory_pairs(memory, direction, encoding), direction)
    if not len(learned):
        raise XlgenError(f"There is no translated segment to learn from, so {output} was not written. Check the input.")
    learned.save(output)
    logger.info(f"Learned from {len(learned):,} segment(s). Use them with --memory {output}.")
    return len(learned)

"""What the beams cost in accuracy."""

from collections.abc import Iterator

from measuring import Setup
from reference_lists import ReferenceList, field_lists, phrase_lists
from rows import Figure, Row

from xlgen.evaluation.accuracy import score
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, Direction
from xlgen.translate.best import BestMethod
from xlgen.translate.labels.beam import LabelBeam
from xlgen.translate.labels.translator import LabelTranslator
from xlgen.translate.search import Beam

# These margins prune no pair and no link. Only rows of several words reach the numbers.
_UNPRUNED = Beam(1000, 2000), LabelBeam(1000, 1000, 200, 200, 1000, 1000, 40, 40, 1600)
_ROWS_AT_ONCE = 50  # Unpruned, a row takes a thousand times the memory.


def lost_accuracy(setup: Setup) -> Iterator[Row]:
    for found in *phrase_lists(setup.data()), *field_lists(setup.data(), "labels", "software"):
        found = found._replace(references=dict(list(found.references.items())[: setup.scaled(len(found.references))]))
        pruned, whole = _exact(found, Beam(), LabelBeam()), _exact(found, *_UNPRUNED)
        name = f"Exact on {found.name} from {found.source}, {pruned:.1f}%, behind the unpruned search by"
        yield Row(Figure(name, whole - pruned), "points")


def _exact(found: ReferenceList, beam: Beam, label_beam: LabelBeam) -> float:
    model, rows = ModelFolder(BUNDLED), list(found.references)
    direction = Direction(model, model.manifest, *model.direction(found.source, None))
    method = BestMethod(direction, beam, field=found.field)
    if found.field == "software":
        method = LabelTranslator(method, found.field, None, [], label_beam)
    batches = (rows[first : first + _ROWS_AT_ONCE] for first in range(0, len(rows), _ROWS_AT_ONCE))
    answers = [answer for batch in batches for answer in method.translate(batch, 1, False)]
    return 100 * score(answers, found.references).exact

"""What the label translator learns from: a config's memories, its verbs, and the finished phrase model."""

from collections.abc import Sequence

from xlgen.languages.tags import VERB
from xlgen.training.dictionary import Translatable
from xlgen.training.direction import Arrays, Parts
from xlgen.training.labels import train_labels
from xlgen.training.lists.learned import Lists
from xlgen.training.lists.rows import MEMORY

_WEIGHT_PER_TRUST = 2.0  # so that a list's verbs weigh about as a dictionary's


def label_arrays(phrases: Parts, lists: Lists | None, dictionary: Sequence[Translatable]) -> Arrays:
    if lists is None:
        return {}
    trust = (_WEIGHT_PER_TRUST * lists.attestations.trust.mean(axis=0)).tolist()
    verbs = [(*row.words, row.weight) for row in dictionary if row.pos == (VERB, VERB)]
    verbs += [(*row.texts, trust[2 * row.file]) for row in lists.rows.rows if row.pos == VERB]
    memories = [file for file in lists.rows.files if file.kind == MEMORY]
    return train_labels(memories, phrases.arrays, phrases.manifest, verbs)

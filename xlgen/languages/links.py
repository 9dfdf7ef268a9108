"""How a word attaches to its head, as one small number. For nouns, the lowest bit says plural."""

import numpy as np

ADJECTIVE_BEFORE, ADJECTIVE_AFTER = 0, 1
ROOT = 2  # the head of the whole phrase
BARE = 4  # a noun beside its head: production line, motore diesel
_PREPOSITIONAL = 6
MAX_PREPOSITIONS = 25
LINKS = _PREPOSITIONAL + 4 * MAX_PREPOSITIONS

_ALL = np.arange(LINKS)
IS_ADJECTIVE = _ALL < ROOT
IS_ROOT = (_ALL >= ROOT) & (_ALL < BARE)
IS_BARE = (_ALL >= BARE) & (_ALL < _PREPOSITIONAL)
IS_PLURAL = ~IS_ADJECTIVE & (_ALL % 2 == 1)
PREPOSITION = np.where(_ALL >= _PREPOSITIONAL, (_ALL - _PREPOSITIONAL) // 4, -1)
HAS_ARTICLE = (PREPOSITION >= 0) & ((_ALL - _PREPOSITIONAL) & 2 > 0)


def prepositional(preposition: int, article: bool) -> int:
    """The link of a singular noun after the grammar's nth preposition."""
    return _PREPOSITIONAL + 4 * preposition + 2 * article


def precedes_head(compounds_precede: bool) -> np.ndarray:
    """For each link, whether the modifier stands before its head."""
    return (_ALL == ADJECTIVE_BEFORE) | (IS_BARE & compounds_precede)

from itertools import repeat

import numpy as np

from xlgen.composition.selection import fit_selection
from xlgen.spaces.neighbours import unit


def test_selection_learns_which_word_goes_with_each_partner():
    random = np.random.default_rng(0)
    partners, words = (unit(random.normal(size=(20, 8))).astype(np.float32) for _ in range(2))
    network = fit_selection(repeat((partners, words)), 8, 300, random)
    assert ((network(partners) @ words.T).argmax(axis=1) == np.arange(20)).all()

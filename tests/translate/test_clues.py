import numpy as np

from xlgen.translate.candidates import Candidates
from xlgen.translate.clues import Partners, weigh_clues


def test_a_clue_counts_for_its_own_word_however_many_candidates_there_are(english):
    """While a model is trained, its words have more candidates than a finished one may hold."""
    direction, lexicon = english.direction, english.direction.source.lexicon
    wooden, bat = (
        max(lexicon.senses(lexicon.spellings.find(word)), key=lambda sense: sense.occurrences).entry
        for word in ("wooden", "bat")
    )
    nodes, slots = np.divmod(np.arange(60), 30)
    candidates = Candidates(nodes, slots, None, None, None, np.array([30, 30]), {})
    partners = Partners(np.array([1]), np.array([wooden]), direction.source.vectors(np.array([wooden])))
    shares, _, _ = weigh_clues(candidates, np.array([wooden, bat]), direction, partners)
    best = direction.candidates.targets[direction.candidates.starts[bat] + slots[shares.argmax()]]
    assert direction.target.lexicon.lemma(best) == "mazza"
    assert not shares[nodes == 0].any()

import numpy as np

from xlgen.corpus.text import number_tokens
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME, PLACEHOLDERS
from xlgen.languages.tags import NOUN
from xlgen.training.term_alignments import align_terms


def test_a_term_is_linked_only_to_what_takes_in_all_its_words():
    texts = [
        number_tokens([["raw material", "raw material", "raw material"]]),
        number_tokens([["materia prima", "greggio", "materia grezza"]]),
    ]
    lexemes = [
        [*PLACEHOLDERS, *(Lexeme(NOUN, (lemma, "", "", "")) for lemma in lemmas)]
        for lemmas in (["raw material", "raw", "material"], ["materia prima", "greggio", "materia", "grezza", "prima"])
    ]
    term, raw, material = materia_prima, greggio, materia = range(len(PLACEHOLDERS), len(PLACEHOLDERS) + 3)
    grezza, prima = materia + 1, materia + 2
    positions = np.array([[0, 1, 4, 6, 7], [1, 0, 3, 6, 5]])  # each line end takes a position
    entries = np.array([[raw, material, material, raw, material], [prima, materia, greggio, grezza, materia]])
    forward, backward = (counts.todok() for counts in align_terms(positions, entries, lexemes, texts))
    assert dict(forward) == {(term, materia_prima): 1, (term, greggio): 1, (term, NAME): 1}
    assert dict(backward) == {(materia_prima, term): 1}

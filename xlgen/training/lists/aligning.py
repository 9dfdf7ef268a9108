"""Aligning the words of short rows, where word order and spelling must make up for the few repeats."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from xlgen.corpus.corpus import Corpus
from xlgen.corpus.text import LINE_END
from xlgen.corpus.word_links import Lines, find_partners
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexicon import NAME
from xlgen.languages.tags import ADJ, ADV, NOUN, NUM, PART, PROPN, VERB

CONTENT_TAGS = (NOUN, ADJ, PART, PROPN, VERB, ADV, NUM)
_COGNATE_SIMILARITY, _COGNATE_CREDIT = 0.6, 0.5


def align_rows(corpora: Sequence[Corpus], grammars: Sequence[Grammar]) -> np.ndarray:
    """Aligned token positions, in the source's order. Shape: (alignments, 2)."""
    source_at, source_lines, source_lemmas = _content_words(corpora[0], grammars[0])
    target_at, target_lines, target_lemmas = _content_words(corpora[1], grammars[1])

    def credit_cognates(pairs: np.ndarray) -> np.ndarray:
        similarities = cpdist(
            source_lemmas[pairs[:, 0]], target_lemmas[pairs[:, 1]], scorer=Indel.normalized_similarity
        )
        return _COGNATE_CREDIT * (similarities >= _COGNATE_SIMILARITY)

    partners = find_partners(source_lines, target_lines, credit_cognates)
    aligned = np.flatnonzero(partners >= 0)
    aligned = aligned[np.argsort(source_at[aligned])]
    return np.column_stack([source_at[aligned], target_at[partners[aligned]]])


def _content_words(corpus: Corpus, grammar: Grammar) -> tuple[np.ndarray, Lines, np.ndarray]:
    """Their positions, their numbers row by row, and each number's lemma, whatever its part of speech.

    The aligner expects like order, so every noun phrase is read head first: `throat swab` as `swab throat`.
    """
    text, entries = corpus.text, corpus.lemmas.entries
    positions = np.flatnonzero(np.isin(corpus.tags, CONTENT_TAGS))
    starts = np.append(0, positions.searchsorted(np.flatnonzero(text.ids == LINE_END)))
    if grammar.compounds_precede:
        is_nominal = np.isin(corpus.tags, (NOUN, ADJ, PART, PROPN))
        runs = np.cumsum(~(is_nominal & np.roll(is_nominal, 1)))
        positions = positions[np.lexsort((-positions, runs[positions]))]
    spellings = [lexeme.lemma.lower() for lexeme in corpus.lemmas.lexemes] + text.words
    lemmas, numbers = np.unique(np.array(spellings, object), return_inverse=True)
    words = numbers[np.where(entries > NAME, entries, len(corpus.lemmas.lexemes) + text.ids)[positions]]
    return positions, Lines(words.astype(np.int32), starts), lemmas

"""Translations of words that the model has no entry for."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from xlgen.formats.squeeze import STEPS
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED
from xlgen.model.features import NO_VECTOR_SIMILARITY, STEPS_PER_SIMILARITY, STEPS_PER_ZIPF
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate

_MOST_GUESSES = 4
_SHORTEST_WORD, _SHORTEST_DOUBTFUL_WORD = 5, 8
_LEAST_ANALYSIS = 0.08
# The chance that a respelling needs if both it and its source are attested; if it is; and if only the source is.
_LEAST_CHECKED, _LEAST_UNCHECKED, _LEAST_UNATTESTED = 0.01, 0.1, 0.4
_NAME_GAP, _COMMON_NAME = 0.7, 2.7
_LOAN_GAP = 1.3  # in Zipf units: how much rarer a loan may be in the language that borrowed it


class Guessed(NamedTuple):
    pos: int
    cells: int
    probability: float
    candidates: Sequence[Candidate]


def guess_word(word: str, direction: Direction, may_be_misspelled: bool, may_be_name: bool) -> list[Guessed]:
    """Spell `word` as the target language would. Nothing is guessed unless one side is a known word."""
    words, is_hyphenated = direction.source.lexicon.word_list, "-" in word
    word = word.replace("-", "")
    attested = words.get(word)
    if len(word) < _SHORTEST_WORD or not word.isalpha() or (attested and attested.kind == OTHER):
        return []
    # Misspellings are in the word list too, and a short string respells into some real word by chance.
    is_real = attested is not None and (attested.kind == NOMINAL or not may_be_misspelled)
    if not is_real and (len(word) < _SHORTEST_DOUBTFUL_WORD or (may_be_misspelled and not attested)):
        return []
    found: dict[int, Guessed] = {}
    for probability, lexeme, _ in direction.source.lexicon.analogy.analyse(word, words.get):
        is_open = lexeme.pos in (NOUN, ADJ) and lexeme.pos not in found and probability >= _LEAST_ANALYSIS
        # A capitalised noun wants a better reason to change than its spelling alone.
        needs_no_check = (
            is_real and not is_hyphenated and not (may_be_name and (lexeme.pos == NOUN or probability < 0.5))
        )
        if is_open and (guesses := _guess_lemma(lexeme, needs_no_check, direction)):
            found[lexeme.pos] = Guessed(lexeme.pos, lexeme.cells_by_form()[word], probability, guesses)
    return list(found.values())


def is_international(word: str, direction: Direction, may_be_misspelled: bool = False) -> bool:
    """Whether the target language uses `word` as it is, about as much as the source does: Linux, filesystem, xml."""
    own, other = (language.lexicon.word_list.get(word) for language in (direction.source, direction.target))
    if own is None or other is None:
        return False
    if len(word) < _SHORTEST_WORD or may_be_misspelled:  # then both must know it well, and neither as a word of its own
        return (
            other.kind == UNLISTED
            and min(own.zipf, other.zipf) >= _COMMON_NAME
            and abs(own.zipf - other.zipf) < _NAME_GAP
        )
    return other.zipf > own.zipf - _NAME_GAP > 0


def as_name(spelling: str, is_attested: bool = False) -> Guessed:
    """A word that stays as it is. That is likelier to be right if the target language is known to use it."""
    lexeme = Lexeme(NOUN, (spelling, spelling, "", ""))
    return Guessed(NOUN, 0b0101, 1.0, [Candidate(lexeme, "copied", 0.6 if is_attested else 0.25)])


def _guess_lemma(source: Lexeme, is_real: bool, direction: Direction) -> list[Candidate]:
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    lexicon, lemma = direction.target.lexicon, source.lemma
    own = direction.source.lexicon.word_list.get(lemma)
    spellings = dict(direction.speller.spell(lemma, source.pos))
    likeliest = next(iter(spellings), lemma)
    ranked = []
    for spelling, chance in ({lemma: 0.0} | spellings).items():
        if not spelling or (chance < _LEAST_CHECKED and spelling != lemma):
            continue
        lexeme = lexicon.analogy.inflect(spelling, source.pos, lexicon.word_list.get)
        forms = [lemma] if spelling == lemma else lexeme.cells_by_form().keys() - source.cells_by_form().keys()
        seen = [found for form in forms if (found := lexicon.word_list.get(form))]
        zipf = max((found.zipf for found in seen if found.kind != OTHER), default=0.0)
        if spelling == lemma:
            is_credible = own is not None and zipf > max(own.zipf - _LOAN_GAP, 0) and is_real
        else:
            is_credible = zipf > 0 and (own is not None or chance >= _LEAST_UNCHECKED)
        if is_credible or (is_real and chance >= _LEAST_UNATTESTED):
            evidence = {
                "spelling_probability": STEPS * log1p(1000 * chance),
                "spelling_similarity": STEPS_PER_SIMILARITY * normalized_similarity(likeliest, spelling),
                "corpus_similarity": NO_VECTOR_SIMILARITY,
                "encoder_similarity": NO_VECTOR_SIMILARITY,
                "target_zipf": STEPS_PER_ZIPF * zipf,
            }
            ranked.append((is_credible, chance, Candidate(lexeme, "composed", evidence=evidence)))
    return [guess for *_, guess in sorted(ranked, key=lambda row: row[:2], reverse=True)[:_MOST_GUESSES]]

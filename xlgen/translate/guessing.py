"""Translations of words that the model has no entry for."""

from collections.abc import Callable, Iterable, Sequence
from math import log1p
from operator import itemgetter
from typing import NamedTuple

from xlgen.formats.squeeze import STEPS
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, NOUN
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED
from xlgen.model.features import NO_VECTOR_SIMILARITY, STEPS_PER_SIMILARITY, STEPS_PER_ZIPF
from xlgen.model.phrases import Direction
from xlgen.terms.candidates import Candidate
from xlgen.translate.formations import Formation, ending_regularity, translate_by_parts

_MOST_GUESSES = 4
_SHORTEST_WORD, _SHORTEST_DOUBTFUL_WORD = 5, 7
_LEAST_ANALYSIS = 0.08
_LEAST_REGULARITY, _LEARNED_REGULARITY = 0.2, 0.45  # of an ending, for a real word and for any word
# The probability that a respelling needs if both it and its source are attested; if it is; and if only the source is.
_LEAST_CHECKED, _LEAST_UNCHECKED, _LEAST_UNATTESTED = 0.01, 0.1, 0.2
_NAME_GAP, _COMMON_NAME = 0.7, 2.7
_LOAN_GAP = 1.3  # in Zipf units: how much rarer a loan may be in the language that borrowed it


class Guessed(NamedTuple):
    pos: int
    cells: int
    probability: float
    candidates: Sequence[Candidate]


def guess_word(word: str, direction: Direction, may_be_misspelled: Callable[[], bool] = bool) -> list[Guessed]:
    """Translate `word` by its parts, or spell it as the target language would.

    A spelling needs a reason to be believed: it is a known word, or its source is, or the ending marks a learned word.
    """
    words, is_hyphenated = direction.source.lexicon.word_list, "-" in word
    word = word.replace("-", "")
    attested = words.get(word)
    if len(word) < _SHORTEST_WORD or not word.isalpha() or (attested and attested.kind == OTHER):
        return []
    formations = translate_by_parts(word, direction)
    # Misspellings are in the word list too, and a short string respells into some real word by chance.
    is_real = bool(formations) or (attested is not None and (attested.kind == NOMINAL or not may_be_misspelled()))
    if not is_real and (len(word) < _SHORTEST_DOUBTFUL_WORD or (not attested and may_be_misspelled())):
        return []
    found: dict[int, Guessed] = {}
    for probability, lexeme, _ in direction.source.lexicon.analogy.analyse(word, words.get):
        if lexeme.pos not in (NOUN, ADJ) or lexeme.pos in found or probability < _LEAST_ANALYSIS:
            continue
        regularity = ending_regularity(lexeme.lemma, direction)
        is_learned = regularity >= _LEARNED_REGULARITY and len(word) >= _SHORTEST_DOUBTFUL_WORD
        is_regular = regularity >= _LEAST_REGULARITY or not direction.formations
        spellings = _respell(lexeme, is_learned or (is_real and is_regular and not is_hyphenated), direction)
        if not is_real:  # both languages' word lists hold the same misspellings, which are no loans
            spellings = [spelling for spelling in spellings if spelling[0].lemma != lexeme.lemma or is_learned]
        by_parts = [formation for formation in formations if formation.pos == lexeme.pos]
        if candidates := _candidates(lexeme, spellings, by_parts, regularity, direction):
            found[lexeme.pos] = Guessed(lexeme.pos, lexeme.cells_by_form()[word], probability, candidates)
    for pos, cells, _, _ in () if found else formations[:1]:
        by_parts = [formation for formation in formations if formation.pos == pos]
        candidates = _candidates(Lexeme(pos, (word, "", "", "")), [], by_parts, 0, direction)
        found[pos] = Guessed(pos, cells, 1.0, candidates)
    return list(found.values())


def is_international(word: str, direction: Direction, may_be_misspelled: Callable[[], object] = bool) -> bool:
    """Whether the target language uses `word` as it is, about as much as the source does: Linux, filesystem, xml."""
    native, borrowed = (language.lexicon.word_list.get(word) for language in (direction.source, direction.target))
    if native is None or borrowed is None:
        return False
    if (
        len(word) < _SHORTEST_WORD or may_be_misspelled()
    ):  # then both must know it well, and neither as a word of its own
        return (
            borrowed.kind == UNLISTED
            and min(native.zipf, borrowed.zipf) >= _COMMON_NAME
            and abs(native.zipf - borrowed.zipf) < _NAME_GAP
        )
    return borrowed.zipf > native.zipf - _NAME_GAP > 0


def _respell(source: Lexeme, needs_no_check: bool, direction: Direction) -> list[tuple[Lexeme, float]]:
    """The credible spellings of `source` in the target language, with their probabilities; attested ones first."""
    lexicon, lemma = direction.target.lexicon, source.lemma
    in_source = direction.source.lexicon.word_list.get(lemma)
    source_forms, ranked = set(map(str.lower, source.forms)), []
    for spelling, probability in ({lemma: 0.0} | dict(direction.speller.spell(lemma, source.pos))).items():
        if not spelling or (probability < _LEAST_CHECKED and spelling != lemma):
            continue
        if spelling == lemma:  # a loan, which keeps its one form
            lexeme = lexicon.analogy.inflect(lemma, source.pos, lexicon.word_list.get)
            zipf = _zipf([lemma], direction)
            is_attested = in_source is not None and zipf > max(in_source.zipf - _LOAN_GAP, 0)
            forms = (form if _zipf([form], direction) or not is_attested else form and lemma for form in lexeme.forms)
            lexeme = lexeme._replace(forms=tuple(forms))
        elif in_source is None and probability < _LEAST_UNCHECKED:
            continue
        else:
            lexeme = lexicon.analogy.inflect(spelling, source.pos, lexicon.word_list.get)
            zipf = _zipf(set(map(str.lower, lexeme.forms)) - source_forms, direction)
            is_attested = zipf > 0
        if is_attested or (needs_no_check and probability >= _LEAST_UNATTESTED):
            ranked.append((is_attested, probability, lexeme))
    return [(lexeme, probability) for _, probability, lexeme in sorted(ranked, key=itemgetter(0, 1), reverse=True)]


def _candidates(
    source: Lexeme,
    spellings: Sequence[tuple[Lexeme, float]],
    formations: Sequence[Formation],
    regularity: float,
    direction: Direction,
) -> list[Candidate]:
    """A translation that both its spelling and its parts propose has the evidence of both."""
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    lexemes = {(lexeme.lemma, lexeme.pos): lexeme for lexeme, _ in spellings[:_MOST_GUESSES]}
    by_spelling = {(lexeme.lemma, lexeme.pos): probability for lexeme, probability in spellings}
    by_parts: dict[tuple[str, int], float] = {}
    for _, _, lexeme, probability in formations[:_MOST_GUESSES]:
        lexemes[lexeme.lemma, lexeme.pos] = lexeme
        by_parts.setdefault((lexeme.lemma, lexeme.pos), probability)
    likeliest = max(by_spelling, key=by_spelling.__getitem__, default=(source.lemma,))[0]
    candidates = []
    for key, lexeme in lexemes.items():
        evidence = {
            "spelling_probability": STEPS * log1p(1000 * by_spelling.get(key, 0)),
            "spelling_similarity": STEPS_PER_SIMILARITY * normalized_similarity(likeliest, lexeme.lemma),
            "formation_probability": STEPS * log1p(1000 * by_parts.get(key, 0)),
            "regular_ending": STEPS_PER_SIMILARITY * regularity,
            "corpus_similarity": NO_VECTOR_SIMILARITY,
            "encoder_similarity": NO_VECTOR_SIMILARITY,
            "target_zipf": STEPS_PER_ZIPF * _zipf(lexeme.forms, direction),
        }
        candidates.append(Candidate(lexeme, "composed", evidence=evidence))
    return candidates


def _zipf(forms: Iterable[str], direction: Direction) -> float:
    """Of the commonest of some target forms that can be a noun or an adjective."""
    seen = map(direction.target.lexicon.word_list.get, filter(None, forms))
    return max([0.0, *[found.zipf for found in seen if found and found.kind != OTHER]])

"""The lexeme behind each token. The text adds the words that the lexicon lacks, and corrects its genders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlgen.corpus.text import Text
from xlgen.languages.analogy import Analogy
from xlgen.languages.grammar import Grammar
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.lexicon import NAME, PLACEHOLDERS
from xlgen.languages.tags import ADJ, ADV, ALL_CELLS, CELLS, DET, FEMININE_CELLS, NOUN, PART, PLURAL_CELLS, PROPN, VERB

_FEWEST_OCCURRENCES = 2
_OPEN_TAGS = PART + 1

Readings = dict[tuple[str, int], list[tuple[int, int]]]


@dataclass
class Lemmatised:
    """For each token, its index in `lexemes` (or -1) and the mask of the cells that it may fill."""

    lexemes: list[Lexeme]
    entries: np.ndarray
    cells: np.ndarray


def lemmatise(
    text: Text,
    tags: np.ndarray,
    grammar: Grammar,
    listed: Sequence[Lexeme],
    analogy: Analogy,
    is_word: Callable[[str], object],
) -> Lemmatised:
    pos = np.where(tags == PART, ADJ, tags)
    keys = text.ids * np.int32(_OPEN_TAGS) + np.minimum(pos, PART)  # the column of PART is left for all other tags
    counts = np.bincount(keys, minlength=len(text.tokens) * _OPEN_TAGS).reshape(-1, _OPEN_TAGS)
    seen: Counter[tuple[str, int]] = Counter()
    for row, tag in zip(*np.nonzero(counts[:, :PART]), strict=True):
        seen[text.words[row], int(tag)] += int(counts[row, tag])
    lexemes = [PLACEHOLDERS[NAME], *_merge_participles(listed)]
    lexemes += _discover(seen, _readings(lexemes, grammar), analogy, is_word)
    demanded = _demanded_cells(text, tags, grammar, _readings(lexemes, grammar))
    lexemes = _correct_genders(lexemes, _gender_votes(text, pos, demanded))

    readings = _readings(lexemes, grammar)
    support = _support(lexemes, readings, seen)
    entries = np.full((2, counts.size), -1, np.int32)  # the best reading, and the best in the other gender
    cells = np.zeros(entries.shape, np.uint8)
    for row, tag in zip(*np.nonzero(counts[:, :PART]), strict=True):
        is_lower = text.spellings[row].islower()
        options = sorted(
            readings.get((text.words[row], tag), ()),
            key=lambda option: (lexemes[option[0]].lemma.islower() != is_lower, -support[option[0]]),
        )
        others = [option for option in options if tag == NOUN and not option[1] & _same_gender(options[0][1])]
        for layer, option in enumerate([*options[:1], *others[:1]]):
            entries[layer, row * _OPEN_TAGS + tag], cells[layer, row * _OPEN_TAGS + tag] = option
    token_entries, token_cells = entries[0, keys], cells[0, keys]
    switched = np.flatnonzero((token_cells & demanded == 0) & (cells[1, keys] & demanded > 0))
    token_entries[switched], token_cells[switched] = entries[1, keys[switched]], cells[1, keys[switched]]
    token_cells = np.where((pos == NOUN) & (token_cells & demanded > 0), token_cells & demanded, token_cells)
    token_entries[tags == PROPN], token_cells[tags == PROPN] = NAME, ALL_CELLS
    return Lemmatised(lexemes, token_entries, token_cells)


def spellings_of(lexeme: Lexeme, grammar: Grammar) -> dict[str, int]:
    """Every way the lexeme is written, short forms too, with its cells."""
    masks = lexeme.cells_by_form()
    if lexeme.pos == ADJ:
        for form, mask in list(masks.items()):
            for short in grammar.short_spellings(form):
                masks[short] = mask | (1 << 2 if mask == 1 and short == form[:-1] else 0)  # bell'amica
    return {form: mask for form, mask in masks.items() if form not in grammar.closed_words}


def _merge_participles(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    merged: dict[tuple[int, tuple[str, ...]], Lexeme] = {}
    for lexeme in sorted(lexemes, key=lambda lexeme: lexeme.pos):
        pos = ADJ if lexeme.pos == PART else lexeme.pos
        merged.setdefault((pos, lexeme.forms[:1] if pos == ADJ else lexeme.forms), lexeme._replace(pos=pos))
    return list(merged.values())


def _readings(lexemes: Sequence[Lexeme], grammar: Grammar) -> Readings:
    readings: Readings = defaultdict(list)
    for index, lexeme in enumerate(lexemes[NAME + 1 :], NAME + 1):
        for form, mask in spellings_of(lexeme, grammar).items():
            readings[form, lexeme.pos].append((index, mask))
    return readings


def _discover(
    seen: Counter[tuple[str, int]], readings: Readings, analogy: Analogy, is_word: Callable[[str], object]
) -> list[Lexeme]:
    def is_attested(form: str) -> object:
        return (form, NOUN) in seen or (form, ADJ) in seen or is_word(form)

    found, covered = [], set(readings)
    for (word, pos), count in seen.most_common():
        is_real = count >= _FEWEST_OCCURRENCES and (is_word(word) or count >= 5 * _FEWEST_OCCURRENCES)
        if (word, pos) in covered or pos in (VERB, ADV) or not is_real or not word.replace("-", "").isalpha():
            continue
        analyses = analogy.analyse(word, is_attested)
        lexeme = next((found.lexeme for found in analyses if found.lexeme.pos == pos), None)
        if lexeme and len(word) > 2 and (lexeme.lemma, pos) not in covered and is_attested(lexeme.lemma):
            found.append(lexeme._replace(weight=0.0))
            covered.update((form, pos) for form in lexeme.forms)
    return found


def _demanded_cells(text: Text, tags: np.ndarray, grammar: Grammar, readings: Readings) -> np.ndarray:
    """For each token, the cells that the article before it allows, or else the adjective beside it."""
    articles = np.full(len(text.words), ALL_CELLS, np.uint8)
    adjectives = articles.copy()
    for row, word in enumerate(text.words):
        if word in grammar.markers:
            articles[row] = grammar.markers[word].cells
        if (word, ADJ) in readings:
            adjectives[row] = np.bitwise_or.reduce([mask for _, mask in readings[word, ADJ]])
    by_article = np.roll(np.where(tags == DET, articles[text.ids], ALL_CELLS), 1)
    by_adjective = np.where(tags == ADJ, adjectives[text.ids], ALL_CELLS)
    demanded = by_article
    for shift in (1, -1):
        narrowed = demanded & np.roll(by_adjective, shift)
        demanded = np.where(narrowed > 0, narrowed, demanded)
    return demanded.astype(np.uint8)


def _gender_votes(text: Text, pos: np.ndarray, demanded: np.ndarray) -> Counter[tuple[str, int]]:
    """How often each noun form stands where only one cell is possible."""
    votes: Counter[tuple[str, int]] = Counter()
    for cell in CELLS:
        counts = np.bincount(text.ids[(demanded == 1 << cell) & (pos == NOUN)])
        for row in np.flatnonzero(counts):
            votes[text.words[row], cell] += int(counts[row])
    return votes


def _correct_genders(lexemes: list[Lexeme], votes: Counter[tuple[str, int]]) -> list[Lexeme]:
    """Move a noun to the gender that the text gives it. One used in both (capitale, fine) becomes two lexemes."""
    corrected, taken = [], {(form, cell) for lexeme in lexemes if lexeme.pos == NOUN for cell, form in _cells(lexeme)}
    for lexeme in lexemes:
        own = sum(votes[form.lower(), cell] for cell, form in _cells(lexeme))
        other = sum(votes[form.lower(), cell ^ 2] for cell, form in _cells(lexeme))
        flipped = lexeme._replace(forms=lexeme.forms[2:] + lexeme.forms[:2], variants=())
        is_new = lexeme.pos == NOUN and not taken.intersection((form, cell) for cell, form in _cells(flipped)[:1])
        if is_new and other >= (3 if lexeme.weight >= 1 else 1) and other > 8 * own:
            corrected.append(flipped)
        elif is_new and other >= 10 and 5 * other > own:
            plural_is_seen = all(votes[form.lower(), cell] or cell % 2 == 0 for cell, form in _cells(flipped))
            singular = tuple(form if cell % 2 == 0 else "" for cell, form in enumerate(flipped.forms))
            corrected += [lexeme, flipped if plural_is_seen or not any(singular) else flipped._replace(forms=singular)]
        else:
            corrected.append(lexeme)
    return corrected


def _cells(lexeme: Lexeme) -> list[tuple[int, str]]:
    return [(cell, form) for cell, form in enumerate(lexeme.forms) if form]


def _same_gender(mask: int) -> int:
    return FEMININE_CELLS if mask & FEMININE_CELLS else ALL_CELLS - FEMININE_CELLS


def _support(lexemes: Sequence[Lexeme], readings: Readings, seen: Counter[tuple[str, int]]) -> np.ndarray:
    """How common each lexeme is, judged mostly by the forms that no other lexeme shares."""
    support = np.array([lexeme.weight for lexeme in lexemes], np.float64) / 100
    for key, count in seen.items():
        options = readings.get(key, ())
        for index, mask in options:
            is_citation_form = mask & ~PLURAL_CELLS
            support[index] += count * (1 if len(options) == 1 else 0.2 if is_citation_form else 0.01)
    return support

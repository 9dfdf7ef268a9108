"""The lexeme behind each token. The text adds the words that the lexicon lacks, and corrects its genders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import or_

import numpy as np

from xlgen.corpus.stretches import count_rows, map_text, sum_rows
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
    executor: Executor | None = None,
) -> Lemmatised:
    counts = sum_rows(map_text(_count_tags, text, executor, [tags]), text, _OPEN_TAGS)[:, :PART]
    seen, spell = _by_word(text, counts), cache(partial(spellings_of, grammar=grammar))
    lexemes = [PLACEHOLDERS[NAME], *_merge_participles(listed)]
    readings = _readings(lexemes, spell)
    discovered = _discover(seen, readings, analogy, is_word)
    _add_readings(readings, discovered, len(lexemes), spell)
    demands = _demands(text, grammar, readings)
    votes = sum_rows(map_text(_count_demands, text, executor, [tags], demands), text, len(CELLS))
    lexemes = _correct_genders(lexemes + discovered, _by_word(text, votes))

    tables = _best_readings(text, counts, lexemes, _readings(lexemes, spell), seen)
    entries, cells = np.empty(len(tags), np.int32), np.empty(len(tags), np.uint8)
    for (span, _), found in map_text(_read_tokens, text, executor, [tags], (*demands, *tables)):
        entries[span], cells[span] = found
    return Lemmatised(lexemes, entries, cells)


def _columns(tags: np.ndarray) -> np.ndarray:
    """A participle counts as an adjective, which leaves the column of PART for all the closed tags."""
    return np.where(tags == PART, ADJ, np.minimum(tags, PART))


def _count_tags(ids: np.ndarray, tags: np.ndarray) -> np.ndarray:
    return count_rows(ids, _columns(tags), _OPEN_TAGS)


def _by_word(text: Text, counts: np.ndarray) -> Counter[tuple[str, int]]:
    """Counts by token and column, pooled over letter case."""
    pooled: dict[tuple[str, int], int] = defaultdict(int)
    rows, columns = np.nonzero(counts)
    for row, column, count in zip(rows.tolist(), columns.tolist(), counts[rows, columns].tolist(), strict=True):
        pooled[text.words[row], column] += count
    return Counter(pooled)


def _best_readings(
    text: Text, counts: np.ndarray, lexemes: Sequence[Lexeme], readings: Readings, seen: Counter[tuple[str, int]]
) -> tuple[np.ndarray, np.ndarray]:
    """The entries and cells of the best reading, and of the best in the other gender. Shapes: (tokens, tags, 2)."""
    support = _support(lexemes, readings, seen)
    entries = np.full((len(counts), _OPEN_TAGS, 2), -1, np.int32)
    cells = np.zeros(entries.shape, np.uint8)
    for row, tag in zip(*(axis.tolist() for axis in np.nonzero(counts)), strict=True):
        options = readings.get((text.words[row], tag), [])
        if len(options) > 1:
            is_lower = text.spellings[row].islower()
            best, *rest = sorted(
                options, key=lambda own: (lexemes[own[0]].lemma.islower() != is_lower, -support[own[0]])
            )
            options = [best, *(option for option in rest if tag == NOUN and not option[1] & _same_gender(best[1]))]
        for layer, option in enumerate(options[:2]):
            entries[row, tag, layer], cells[row, tag, layer] = option
    return entries, cells


def _read_tokens(
    ids: np.ndarray,
    tags: np.ndarray,
    articles: np.ndarray,
    adjectives: np.ndarray,
    entries: np.ndarray,
    cells: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    demanded = _demanded_cells(ids, tags, articles, adjectives)
    keys = 2 * (ids * np.int64(_OPEN_TAGS) + _columns(tags))
    keys += (cells.take(keys) & demanded == 0) & (cells.take(keys + 1) & demanded > 0)
    token_entries, token_cells = entries.take(keys), cells.take(keys)
    token_cells = np.where((tags == NOUN) & (token_cells & demanded > 0), token_cells & demanded, token_cells)
    token_entries[tags == PROPN], token_cells[tags == PROPN] = NAME, ALL_CELLS
    return token_entries, token_cells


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


def _readings(lexemes: Sequence[Lexeme], spell: Callable[[Lexeme], dict[str, int]]) -> Readings:
    readings: Readings = defaultdict(list)
    _add_readings(readings, lexemes[NAME + 1 :], NAME + 1, spell)
    return readings


def _add_readings(
    readings: Readings, lexemes: Sequence[Lexeme], first: int, spell: Callable[[Lexeme], dict[str, int]]
) -> None:
    for index, lexeme in enumerate(lexemes, first):
        for form, mask in spell(lexeme).items():
            readings[form, lexeme.pos].append((index, mask))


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


def _demands(text: Text, grammar: Grammar, readings: Readings) -> tuple[np.ndarray, np.ndarray]:
    """For each of `text.tokens`, the cells that it allows a noun, as an article and as an adjective."""
    articles = np.full(len(text.words), ALL_CELLS, np.uint8)
    adjectives = articles.copy()
    for row, word in enumerate(text.words):
        if word in grammar.markers:
            articles[row] = grammar.markers[word].cells
        if (word, ADJ) in readings:
            adjectives[row] = reduce(or_, (mask for _, mask in readings[word, ADJ]))
    return articles, adjectives


def _demanded_cells(ids: np.ndarray, tags: np.ndarray, articles: np.ndarray, adjectives: np.ndarray) -> np.ndarray:
    """For each token, the cells that the article before it allows, or else the adjective beside it."""
    demanded = np.roll(articles.take(ids) | (tags != DET) * np.uint8(ALL_CELLS), 1)
    by_adjective = adjectives.take(ids) | (tags != ADJ) * np.uint8(ALL_CELLS)
    for shift in (1, -1):
        narrowed = demanded & np.roll(by_adjective, shift)
        demanded = np.where(narrowed > 0, narrowed, demanded)
    return demanded


def _count_demands(ids: np.ndarray, tags: np.ndarray, articles: np.ndarray, adjectives: np.ndarray) -> np.ndarray:
    """How often each noun form stands where only one cell is possible. Shape: (rows, cells)."""
    demanded = _demanded_cells(ids, tags, articles, adjectives) * (tags == NOUN)
    return np.column_stack([np.bincount(ids[demanded == 1 << cell], minlength=len(articles)) for cell in CELLS])


def _correct_genders(lexemes: list[Lexeme], votes: Counter[tuple[str, int]]) -> list[Lexeme]:
    """Move a noun to the gender that the text gives it. One used in both (capitale, fine) becomes two lexemes."""
    corrected, taken = [], {(form, cell) for lexeme in lexemes if lexeme.pos == NOUN for cell, form in _cells(lexeme)}
    for lexeme in lexemes:
        other = sum(votes.get((form.lower(), cell ^ 2), 0) for cell, form in _cells(lexeme))
        if lexeme.pos != NOUN or not other:
            corrected.append(lexeme)
            continue
        own = sum(votes[form.lower(), cell] for cell, form in _cells(lexeme))
        flipped = lexeme._replace(forms=lexeme.forms[2:] + lexeme.forms[:2], variants=())
        is_new = not taken.intersection((form, cell) for cell, form in _cells(flipped)[:1])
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


def _support(lexemes: Sequence[Lexeme], readings: Readings, seen: Counter[tuple[str, int]]) -> list[float]:
    """How common each lexeme is, judged mostly by the forms that no other lexeme shares."""
    support = [lexeme.weight / 100 for lexeme in lexemes]
    for key, count in seen.items():
        options = readings.get(key, ())
        for index, mask in options:
            is_citation_form = mask & ~PLURAL_CELLS
            support[index] += count * (1 if len(options) == 1 else 0.2 if is_citation_form else 0.01)
    return support

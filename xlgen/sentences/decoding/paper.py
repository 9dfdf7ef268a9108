"""The paper's decoder (section 4): the structural language model threads a bag of evoked constructions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from xlgen.corpus.vocabulary import BEGIN, END, UNKNOWN, Sentence
from xlgen.sentences.decoding.candidates import Candidates, Extra, Step, make_step
from xlgen.sentences.lm.structural import StructuralModel, as_rows
from xlgen.sentences.rules.table import GROUP, RULES, RULES_END, START, STOP, RuleTable, match_rules

PRUNING = 1.05  # A path is dropped when its average perplexity is this many times that of the best.
MAX_PATHS = 32
MAX_EVOKED = 4  # For one span.
MAX_LEAP = 16  # How far past the first untranslated word a construction may start.
PRIMING = 2  # The log odds in favour of going on where the last construction stopped.


class _Path(NamedTuple):
    log_prior: float
    words: Sentence
    steps: tuple[Step, ...]
    covered: int = 0  # A bit for each source position.
    stop: int = 1


def thread(
    sentence: Sentence, extras: Sequence[Extra], table: RuleTable, model: StructuralModel, vocabulary: int
) -> Candidates:
    """Extend every path by every unused construction. Paths over equally many source words compete."""
    evoked = _evoke(sentence, extras, table)
    stacks: list[dict[tuple[Sentence, int], _Path]] = [{} for _ in range(len(sentence) + 1)]
    stacks[0][(), 1] = _Path(0.0, (), (), 1)
    for count, stack in enumerate(stacks):
        paths = [stack[key] for key in sorted(stack)]
        if not paths:
            continue
        is_last = count == len(sentence)
        rows = as_rows([path.words for path in paths], closed=is_last)
        scores = model.log_chances(np.where(rows < vocabulary, rows, UNKNOWN)) + [path.log_prior for path in paths]
        log_perplexities = -scores / [len(path.words) + 1 for path in paths]
        ranking = np.argsort(log_perplexities, kind="stable")[:MAX_PATHS]
        if is_last:
            break
        for index in ranking[log_perplexities[ranking] < log_perplexities[ranking[0]] + math.log(PRUNING)]:
            for longer in _extensions(paths[index], evoked):
                rivals = stacks[longer.covered.bit_count() - 1]
                key = longer.words, longer.covered
                rivals[key] = max(longer, rivals.get(key, longer))
    best = sorted(ranking, key=lambda index: not paths[index].words)
    sentences = [paths[index].words for index in best]
    return Candidates(sentences, -log_perplexities[best], np.empty((len(best), 0)), lambda i: [*paths[best[i]].steps])


def _extensions(path: _Path, evoked: dict[tuple[int, int], list[_Path]]) -> list[_Path]:
    first_gap = (~path.covered & (path.covered + 1)).bit_length() - 1
    return [
        _Path(
            path.log_prior + item.log_prior - PRIMING * (start != path.stop),
            path.words + item.words,
            path.steps + item.steps,
            path.covered | bits,
            stop,
        )
        for (start, stop), items in evoked.items()
        if start <= first_gap + MAX_LEAP and not path.covered & (bits := (1 << stop) - (1 << start))
        for item in items
    ]


def _evoke(sentence: Sentence, extras: Sequence[Extra], table: RuleTable) -> dict[tuple[int, int], list[_Path]]:
    """The likeliest target constructions for each source span. A slot holds what its own source span evokes."""
    evoked: defaultdict[tuple[int, int], list[_Path]] = defaultdict(list)
    for start, stop, words, confidence in extras:
        evoked[start, stop].append(_Path(math.log(confidence), words, (Step(start, stop, (), words),)))
    matches = match_rules(table.trie, np.array((BEGIN, *sentence, END)))
    for match in matches[np.argsort(matches[:, STOP] - matches[:, START], kind="stable")]:
        for rule in range(*table.trie[match[GROUP], [RULES, RULES_END]])[:MAX_EVOKED]:
            step = make_step(match, table.targets[rule], rule)
            found = evoked[step.start, step.stop]
            for fillers in product(*(evoked.get(span, [])[:2] for span in step.slots)):
                words = tuple(w for symbol in step.target for w in (fillers[~symbol].words if symbol < 0 else [symbol]))
                log_prior = float(table.features[rule, 0]) + sum(filler.log_prior for filler in fillers)
                found.append(_Path(log_prior, words, (step, *(s for filler in fillers for s in filler.steps))))
            found[:] = sorted({item.words: item for item in sorted(found)}.values(), reverse=True)[:MAX_EVOKED]
    return evoked

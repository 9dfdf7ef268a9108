"""The translations of a batch's patterns, pooled from every source, with the evidence for each."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from xlgen.constructions.hashing import SortedKeys, combine, hash_rows, pattern_keys
from xlgen.constructions.tables import ANYWHERE, AS_WHOLE, SOURCE_WIDTH, TARGET_WIDTH, ConstructionTable
from xlgen.languages.tags import CELLS
from xlgen.ragged import number_distinct, runs
from xlgen.translate.labels.batch import OWN_PHRASE, Batch, Matches, number_rows
from xlgen.translate.labels.proposals import Keys, Proposed

# Columns of the evidence. A table's counts are by place, and then the target side's. The genders and numbers of an
# agreeing word share all but what they have AS_WRITTEN: counts in the bundled table and the memories, and proposals.
BUNDLED, MEMORY, PROPOSED, AS_WRITTEN = slice(0, 4), slice(4, 8), slice(8, 12), slice(12, 15)
_IS_COPY = PROPOSED.stop - 1
_UNSHARED = [BUNDLED.start + AS_WHOLE, MEMORY.start + AS_WHOLE, _IS_COPY, *range(AS_WRITTEN.start, AS_WRITTEN.stop)]


class Rules(NamedTuple):
    """A row for each translation of a pattern, in order of the patterns."""

    patterns: np.ndarray
    targets: np.ndarray  # (rules, TARGET_WIDTH)
    hashes: np.ndarray  # of both sides
    evidence: np.ndarray  # (rules, 15)
    sources: np.ndarray  # (patterns, SOURCE_WIDTH)
    pattern_hashes: np.ndarray
    pattern_counts: np.ndarray  # (2, patterns, 3): in the bundled table, and in the memories


def gather_rules(
    batch: Batch, bundled: ConstructionTable, memories: Sequence[ConstructionTable], proposed: Proposed
) -> tuple[Matches, Rules]:
    proposed_sources, proposed_targets, *proposed_evidence = zip(*proposed.proposals, strict=True)
    proposed_hashes = _pattern_hashes(batch, proposed_sources)
    phrase_hashes = _pattern_hashes(batch, list(chain.from_iterable(proposed.phrases)))
    phrase_labels = np.arange(len(proposed.phrases)).repeat(list(map(len, proposed.phrases)))
    is_phrase = np.isin(proposed_hashes, phrase_hashes)
    tables = [bundled, *memories]
    known = [SortedKeys(np.unique(proposed_hashes[~is_phrase])), *(table.patterns for table in tables)]
    matches, names, sources = batch.match(known, SortedKeys(np.unique(combine(phrase_labels, phrase_hashes))))
    hashes = names & ~OWN_PHRASE

    patterns = SortedKeys(names).find(proposed_hashes | OWN_PHRASE * is_phrase)
    targets = number_rows(proposed_targets, batch.target_words, TARGET_WIDTH)
    evidence = _evidence(PROPOSED, np.column_stack(list(map(np.array, proposed_evidence))))
    parts = [(patterns[patterns >= 0], targets[patterns >= 0], evidence[patterns >= 0])]
    pattern_counts = np.zeros((2, len(hashes), 3), np.float32)
    for table in tables:
        found = table.look_up(hashes)
        words, places = number_distinct(found.targets.ravel())
        numbers = np.array(batch.target_words.number(map(table.words.__getitem__, words.tolist())), np.intp)
        evidence = _evidence(
            BUNDLED if table is bundled else MEMORY, np.column_stack((found.counts, found.target_counts))
        )
        parts.append((found.patterns, numbers[places].reshape(found.targets.shape), evidence))
        pattern_counts[int(table is not bundled)] += found.pattern_counts

    patterns, targets, evidence = map(np.concatenate, zip(*parts, strict=True))
    patterns, targets, evidence = _inflect(patterns, targets, evidence, sources, batch)
    rule_hashes = combine(hashes[patterns], hash_rows(batch.target_words.facts().exact[targets]))
    keys = patterns << 40 | (rule_hashes >> np.uint64(24)).view(np.int64)
    order = keys.argsort()
    firsts = runs(keys[order])[0]
    kept, evidence = order[firsts], np.add.reduceat(evidence[order], firsts)
    return matches, Rules(patterns[kept], targets[kept], rule_hashes[kept], evidence, sources, hashes, pattern_counts)


def _pattern_hashes(batch: Batch, patterns: Sequence[Keys]) -> np.ndarray:
    return pattern_keys(batch.source.exact[number_rows(patterns, batch.source_words, SOURCE_WIDTH)])


def _evidence(columns: slice, values: np.ndarray) -> np.ndarray:
    evidence = np.zeros((len(values), AS_WRITTEN.stop), np.float32)
    evidence[:, columns] = values
    phrase_probability, _, verb_share, _ = evidence[:, PROPOSED].T
    own = evidence[:, BUNDLED][:, ANYWHERE], evidence[:, MEMORY][:, ANYWHERE], phrase_probability + verb_share
    evidence[:, AS_WRITTEN] = np.column_stack(own)
    return evidence


def _inflect(
    patterns: np.ndarray, targets: np.ndarray, evidence: np.ndarray, sources: np.ndarray, batch: Batch
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Add the other genders and numbers of each target that waits for its noun: `X non trovato`, `X non trovate`."""
    words, facts = batch.target_words, batch.target_words.facts()
    agrees = facts.adjective_cells > 0
    # For a source that cannot be an adjective, `attiva` is a command and `stampante` a noun.
    has_modifier = (batch.source.is_modifier[sources].any(axis=1) | ~batch.source.is_content[sources].any(axis=1))[
        patterns
    ]
    is_noun, is_other = (facts.noun_cells > 0) & ~agrees, agrees & (facts.noun_cells | facts.is_command > 0)
    waits = (
        agrees[targets].any(axis=1) & ~is_noun[targets].any(axis=1) & (has_modifier | ~is_other[targets].any(axis=1))
    )
    rules = np.flatnonzero(waits & evidence[:, AS_WRITTEN].any(axis=1))
    forms = np.arange(len(agrees)).repeat(len(CELLS)).reshape(-1, len(CELLS))  # (words, cells)
    used = np.flatnonzero(agrees & (np.bincount(targets[rules].ravel(), minlength=len(agrees)) > 0))
    keys = [
        form or key for key in map(words.keys.__getitem__, used.tolist()) for form in words.language.describe(key)[1]
    ]
    forms[used] = np.array(words.number(keys), np.intp).reshape(-1, len(CELLS))
    variants = forms[targets[rules]].transpose(0, 2, 1)  # (rules, cells, TARGET_WIDTH)
    is_new = (variants != targets[rules, None]).any(axis=2)
    is_new[:, 2:] &= (variants[:, 2:] != variants[:, :2]).any(axis=2)  # `verde` serves both genders
    origins = rules[is_new.nonzero()[0]]
    pooled = evidence[origins]
    pooled[:, _UNSHARED] = 0
    return np.append(patterns, patterns[origins]), np.vstack((targets, variants[is_new])), np.vstack((evidence, pooled))

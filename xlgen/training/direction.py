"""One direction's part of a model: its candidates, pruned to those worth their bytes, and its fitted scorers."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from xlgen.composition.choices import Choices
from xlgen.composition.network import Network
from xlgen.formats.squeeze import log_counts
from xlgen.languages.links import ADJECTIVE_AFTER, ADJECTIVE_BEFORE, BARE, ROOT
from xlgen.languages.tags import ADJ
from xlgen.model.features import CANDIDATE_FACTS, COLUMN, STORED
from xlgen.model.phrases import Direction
from xlgen.model.scorers import Scorers
from xlgen.parallel.cache import Advance
from xlgen.ragged import log_softmax, prune
from xlgen.training import no_references
from xlgen.training.attachment_tables import aligned_pair_arrays
from xlgen.training.bilingual import Bilingual
from xlgen.training.candidates import Candidates
from xlgen.training.fitting import Fitted, Fitter
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.matrices import at
from xlgen.training.references import ReferenceSet

Arrays = dict[str, np.ndarray]
FITTING_STEPS = 3
_KEPT_CANDIDATES, _MOST_UNPRUNED = 14, 24
_FEWEST_HELD_OUT_WORDS = 50
_SITUATIONS = (ROOT, ADJECTIVE_AFTER), (ROOT + 1, ADJECTIVE_BEFORE), (BARE, ADJECTIVE_BEFORE)  # of a noun, an adjective
_LISTED_BYTE, _IN_FIELD_BYTE = 50, 68  # probabilities of about 0.035 and 0.13
_BLOCK = 200_000


class Parts(NamedTuple):
    """A model, or as much of one as is ready."""

    arrays: Arrays
    manifest: dict[str, Any]

    def direction(self, side: int, more: Arrays | None = None) -> Direction:
        codes = list(self.manifest["languages"])
        return Direction(self.arrays | (more or {}), self.manifest, codes[side], codes[1 - side])


class Scoring(NamedTuple):
    """`pruner` is the word scorer that chose the candidates on which the others were fitted."""

    fitted: Fitted
    pruner: Network


def fit_direction(
    side: int,
    tables: Parts,
    candidates: Candidates,
    bilingual: Bilingual,
    lists: ListEvidence | None,
    references: Sequence[ReferenceSet],
    without: Collection[str],
    seed: int,
    advance: Advance = int,
) -> Scoring:
    """`tables`, `candidates` and `lists` must not know the held-out rows among the `references`."""
    name, scorers = tables.direction(side).name, Scorers.unfitted(without)
    # Reading a word may ask for another's translations, so the model needs some scorers from the start.
    arrays = candidates[_likeliest(candidates)].pack(name) | scorers.pack(name)
    pruner = Fitter(tables.direction(side, arrays), without, seed).fit_words(references).word_scorer
    advance(1)
    arrays = _candidate_arrays(side, tables, candidates, bilingual, lists, pruner)
    arrays |= scorers._replace(word_scorer=pruner).pack(name)
    fitter = Fitter(tables.direction(side, arrays), without, seed)
    fitted = fitter.fit_ranking(references)
    advance(1)
    return Scoring(fitted._replace(general=fitter.fit_confidence(references, fitted.general)), pruner)


def calibrate_fields(
    side: int,
    tables: Parts,
    arrays: Arrays,
    scoring: Scoring,
    references: Sequence[ReferenceSet],
    without: Collection[str],
    seed: int,
) -> Scoring:
    """`tables` and the direction's `arrays` are those of `Knowledge.STRANGER`."""
    field = Fitter(tables.direction(side, arrays), without, seed).fit_field_confidence(references, scoring.fitted)
    return scoring._replace(fitted=scoring.fitted._replace(field=field))


def score_without_references(
    side: int, tables: Parts, unlisted: Candidates, bilingual: Bilingual, without: Collection[str], seed: int
) -> Scoring:
    """Learn how far other evidence can be trusted from held-out words. `unlisted` was pooled without the dictionary."""
    words, choices = bilingual.held_out[:, side], None
    if len(words) >= _FEWEST_HELD_OUT_WORDS:
        rows = unlisted[np.isin(unlisted.sources, words)]
        features = _features(_with_candidates(side, tables, unlisted), rows, np.full(len(rows.sources), ROOT))
        choices = Choices.or_none(
            features, rows.sources, at(bilingual.dictionaries[side], rows.sources, rows.targets) > 0
        )
    scorers = no_references.scorers(choices, without, seed)
    return Scoring(Fitted(scorers, scorers), scorers.word_scorer)


def direction_arrays(
    side: int, tables: Parts, candidates: Candidates, bilingual: Bilingual, lists: ListEvidence | None, scoring: Scoring
) -> Arrays:
    arrays = _candidate_arrays(side, tables, candidates, bilingual, lists, scoring.pruner)
    return arrays | scoring.fitted.pack(tables.direction(side).name)


def _candidate_arrays(
    side: int, tables: Parts, candidates: Candidates, bilingual: Bilingual, lists: ListEvidence | None, pruner: Network
) -> Arrays:
    direction, way = _with_candidates(side, tables, candidates), slice(None, None, -1 if side else 1)
    kept, classes = _pruned(candidates, direction, pruner), direction.target.usage.classes
    arrays = kept.pack(direction.name) | aligned_pair_arrays(bilingual.aligned[way], kept, classes, direction.name)
    return arrays | aligned_pair_arrays(lists.aligned[way] if lists else None, kept, classes, f"{direction.name}.lists")


def _with_candidates(side: int, tables: Parts, candidates: Candidates) -> Direction:
    return tables.direction(side, candidates.pack(tables.direction(side).name))


def _likeliest(candidates: Candidates) -> np.ndarray:
    """Before there is a scorer: the rows with the most evidence of any kind."""
    columns = [column for name, column in COLUMN.items() if name in STORED and name.endswith("probability")]
    return np.sort(
        prune(candidates.evidence[:, columns].sum(axis=1, dtype=float), candidates.sources, 2000, _MOST_UNPRUNED)
    )


def _pruned(candidates: Candidates, direction: Direction, scorer: Network) -> Candidates:
    """A candidate stays if it is likely in some situation. Context or a field may call for a listed one."""
    sources = candidates.sources
    is_adjective = direction.source.lexicon.pos[sources] == ADJ
    best = np.full(len(sources), -np.inf)
    for noun_link, adjective_link in _SITUATIONS:
        links = np.where(is_adjective, adjective_link, noun_link)
        blocks = np.array_split(np.arange(len(sources)), len(sources) // _BLOCK + 1)
        scores = np.concatenate([scorer(_features(direction, candidates[rows], links[rows]))[:, 0] for rows in blocks])
        shares, totals = log_softmax(scores.astype(np.float64), sources)
        best = np.maximum(best, shares - np.logaddexp(0, -totals))  # with "none is right" as a rival
    listed = candidates.evidence[:, [COLUMN["dictionary_probability"], COLUMN["attested_probability"]]]
    best += 1.0 * (listed.max(axis=1) > _LISTED_BYTE)
    in_field = candidates.field_evidence[:, :, 0].max(axis=1)
    np.maximum(best, log_counts(in_field) - 7, out=best, where=in_field > _IN_FIELD_BYTE)
    np.maximum(
        best, -0.5, out=best, where=candidates.has_clues | (candidates.evidence[:, COLUMN["labelled_weight"]] > 0)
    )
    rows = prune(best, sources, 9.0, _KEPT_CANDIDATES)
    is_first = np.append(True, np.diff(sources[rows]) != 0)
    # A common word is asked for more often and in more senses, so it keeps less likely candidates.
    counts, zipfs = direction.source.lexicon.counts[sources[rows]], candidates.source_facts[sources[rows], 0]
    floors = -1.2 - 0.45 * log_counts(counts) - 0.25 * log_counts(zipfs)
    return candidates[rows[is_first | (best[rows] > floors)]]


def _features(direction: Direction, candidates: Candidates, links: np.ndarray) -> np.ndarray:
    """Out of context, and in no field. Shape: (rows, `WORD_FEATURES`)."""
    facts = np.pad(candidates.evidence, ((0, 0), (0, len(CANDIDATE_FACTS) - len(STORED))))
    return direction.word_facts.features(candidates.sources, links, np.arange(len(links)), candidates.targets, facts).T

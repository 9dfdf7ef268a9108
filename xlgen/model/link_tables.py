"""Which links a translated word may take: those that a model proposes, less those that grammar or meaning bans."""

from typing import NamedTuple

import numpy as np

from xlgen.languages.lexicon import IS_TERM, NAME, Lexicon
from xlgen.languages.links import (
    ADJECTIVE_BEFORE,
    HAS_ARTICLE,
    IS_ADJECTIVE,
    IS_BARE,
    IS_PLURAL,
    IS_ROOT,
    LINKS,
    PREPOSITION,
)
from xlgen.languages.prepositions import BANNED, IF_ALIGNED
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS

# A link's traits are bits, and so are those that a word or its place bans.
_SINGULAR, _PLURAL, _ARTICLE, _NO_ARTICLE, _BEFORE, _UNSTATED, _NEVER = (np.uint8(1 << bit) for bit in range(7))
_NUMBERS, _ARTICLES = np.where(IS_PLURAL, _PLURAL, _SINGULAR), np.where(HAS_ARTICLE, _ARTICLE, _NO_ARTICLE)
_TRAITS = _NUMBERS | _ARTICLES | _BEFORE * (np.arange(LINKS) == ADJECTIVE_BEFORE)
_OTHER_ARTICLE = _ARTICLES ^ (_ARTICLE | _NO_ARTICLE)
_OTHER_NUMBER_OR_ARTICLE = _OTHER_ARTICLE | _NUMBERS ^ (_SINGULAR | _PLURAL)


class Proposals(NamedTuple):
    """Links for some words, grouped by word. Shapes: (proposals,)."""

    rows: np.ndarray  # whose link it is
    links: np.ndarray
    log_probabilities: np.ndarray
    needs_alignment: np.ndarray  # it may change the meaning, so parallel text must vouch for it


class LinkTables:
    """`links` and their `log_probabilities` are (2 * source link + whether the target is an adjective, proposals)."""

    def __init__(
        self,
        links: np.ndarray,
        log_probabilities: np.ndarray,
        permissions: np.ndarray,
        source_precedes: np.ndarray,
        target_precedes: np.ndarray,
        target: Lexicon,
        adjectives_follow: bool,
    ) -> None:
        self._links, self._log_probabilities = links.astype(np.intp), log_probabilities
        self._target = target
        sources = np.arange(len(links))[:, None] // 2
        permitted = permissions[sources, links]
        self._needs_alignment = permitted == IF_ALIGNED
        is_stated = (permissions[:, IS_ADJECTIVE] == BANNED).all(axis=1) & (PREPOSITION >= 0)  # (links,)
        traits = _TRAITS[links] | _UNSTATED * (is_stated[sources] & IS_BARE[links])
        self._traits = np.where(np.isfinite(log_probabilities) & (permitted != BANNED), traits, _NEVER)

        pos, is_term, cells = np.ogrid[:16, :2, : ALL_CELLS + 1]
        lacks_plural = (cells & PLURAL_CELLS == 0) | (pos != NOUN)
        lacks_singular = (cells & (ALL_CELLS - PLURAL_CELLS) == 0) & (pos == NOUN)
        only_follows = (is_term > 0) & adjectives_follow
        self._bans = (_PLURAL * lacks_plural | _SINGULAR * lacks_singular | _BEFORE * only_follows | _NEVER).ravel()
        # A term that is listed in the plural has no number to choose.
        self._has_number = ((pos == NOUN) & ~((is_term > 0) & lacks_singular)).ravel()

        shared = [IS_ADJECTIVE, IS_BARE, HAS_ARTICLE]
        self.source_features = np.array([*shared, source_precedes], np.float32)
        self.target_features = np.array([*shared, target_precedes, IS_ROOT, IS_PLURAL], np.float32)

    def propose(self, sources: np.ndarray, entries: np.ndarray, is_fixed: np.ndarray) -> Proposals:
        """The links of `entries` that translate words with the links `sources`.

        A word whose number is fixed keeps that and its article. A name keeps its article and any stated preposition.
        """
        kinds = self._kinds(entries)
        bans = np.where(is_fixed, _OTHER_NUMBER_OR_ARTICLE[sources] | _NEVER, self._bans.take(kinds))
        bans |= (_OTHER_ARTICLE[sources] | _UNSTATED) * (entries == NAME)
        groups = 2 * sources + (kinds >> 5 == ADJ)
        width = self._links.shape[1]
        places = (self._traits.take(groups, axis=0).ravel() & bans.repeat(width) == 0).nonzero()[0]
        rows = places // width
        found = places + (groups[rows] - rows) * width
        return Proposals(
            rows, self._links.take(found), self._log_probabilities.take(found), self._needs_alignment.take(found)
        )

    def has_number(self, entries: np.ndarray) -> np.ndarray:
        """Whether each entry is a noun whose number can be chosen."""
        return self._has_number.take(self._kinds(entries))

    def _kinds(self, entries: np.ndarray) -> np.ndarray:
        """Places in a flattened table by part of speech (16), by being a term (2), and by cells (16)."""
        target = self._target
        return (
            target.pos[entries].astype(np.intp) << 5 | (target.traits[entries] & IS_TERM) << 4 | target.cells[entries]
        )

"""Which links a translated word may take: those that a model proposes, less those that grammar bans."""

import numpy as np

from xlgen.languages.lexicon import IS_TERM, NAME, Lexicon
from xlgen.languages.links import ADJECTIVE_BEFORE, HAS_ARTICLE, IS_ADJECTIVE, IS_BARE, IS_PLURAL, IS_ROOT, LINKS
from xlgen.languages.tags import ADJ, ALL_CELLS, NOUN, PLURAL_CELLS

# A link's traits are bits, and so are those that a word or its place bans.
_SINGULAR, _PLURAL, _ARTICLE, _NO_ARTICLE, _BEFORE, _PADDING = (np.uint8(1 << bit) for bit in range(6))
_NUMBERS, _ARTICLES = np.where(IS_PLURAL, _PLURAL, _SINGULAR), np.where(HAS_ARTICLE, _ARTICLE, _NO_ARTICLE)
_TRAITS = _NUMBERS | _ARTICLES | _BEFORE * (np.arange(LINKS) == ADJECTIVE_BEFORE)
_OTHER_ARTICLE = _ARTICLES ^ (_ARTICLE | _NO_ARTICLE)
_OTHER_NUMBER_OR_ARTICLE = _OTHER_ARTICLE | _NUMBERS ^ (_SINGULAR | _PLURAL)


class LinkTables:
    """`links` and their log `chances` are (2 * source link + whether the target is an adjective, proposals)."""

    def __init__(
        self,
        links: np.ndarray,
        chances: np.ndarray,
        source_precedes: np.ndarray,
        target_precedes: np.ndarray,
        target: Lexicon,
        adjectives_follow: bool,
    ) -> None:
        self._links, self._chances = links.astype(np.intp), chances
        self._traits = np.where(np.isfinite(chances), _TRAITS[links], _PADDING)
        lacks_plural = (target.cells & PLURAL_CELLS == 0) | (target.pos != NOUN)
        lacks_singular = (target.cells & (ALL_CELLS - PLURAL_CELLS) == 0) & (target.pos == NOUN)
        is_term = target.traits & IS_TERM > 0
        self._bans = _PLURAL * lacks_plural | _SINGULAR * lacks_singular | _BEFORE * (is_term & adjectives_follow)
        self.has_number = (target.pos == NOUN) & ~(
            is_term & lacks_singular
        )  # a term listed in the plural has no choice
        self._is_adjective = target.pos == ADJ
        shared = [IS_ADJECTIVE, IS_BARE, HAS_ARTICLE]
        self.source_features = np.array([*shared, source_precedes], np.float32)
        self.target_features = np.array([*shared, target_precedes, IS_ROOT, IS_PLURAL], np.float32)

    def propose(self, sources: np.ndarray, entries: np.ndarray, is_fixed: np.ndarray) -> tuple[np.ndarray, ...]:
        """The links of `entries` that translate words with the links `sources`: each one's row, itself and its chance.

        A word whose number is fixed keeps that and its article, and a name keeps its article.
        """
        bans = np.where(is_fixed, _OTHER_NUMBER_OR_ARTICLE[sources], self._bans[entries])
        bans |= _OTHER_ARTICLE[sources] * (entries == NAME) | _PADDING
        groups = 2 * sources + self._is_adjective[entries]
        rows, columns = (self._traits.take(groups, axis=0) & bans[:, None] == 0).nonzero()
        cells = groups[rows] * self._links.shape[1] + columns
        return rows, self._links.take(cells), self._chances.take(cells)

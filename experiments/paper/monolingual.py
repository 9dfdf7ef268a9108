"""Sections 4, 5 and 7 on one English space. Each method returns one column of a table."""

from pathlib import Path

import numpy as np
from lists import npn_items, read_rows
from measures import ADJ, EQUATIONS, NOUN, SEARCHED, VERB, Batches, Found, area_under_curve, joined
from scipy.stats import spearmanr

from xlgen.vectors import Observed, Space, phrase_spaces, top_k, unit

HELD_OUT = 1000
TABLE_3 = "reasoning jurisdiction thunderstorm folk superstition vitriol zoom religion"
TABLE_5 = (
    "mountainous region, undersea cable, underground cavern, interdisciplinary field, inter-war years, "
    "post-operative pain, pre-war days, intergroup differences, superficial level"
)
NO_VECTOR = "(no vector)"
_MEN_TAGS = {"n": NOUN, "j": ADJ, "v": VERB}
Column = dict[str, object]


class Monolingual:
    """The functions are fitted without `HELD_OUT` phrases of each relation, drawn from those of searched words."""

    def __init__(self, space: Space, turney: list[tuple[str, str, str]]) -> None:
        self._space, self._held, kept = space, {}, {}
        tags = np.array([tag for _, tag in space.words])
        is_searched = np.ones(len(tags), np.bool_)
        for tag in (ADJ, NOUN):
            is_searched[np.flatnonzero(tags == tag)[SEARCHED:]] = False
        for relation, observed in space.phrases.items():
            eligible = np.flatnonzero(is_searched[observed.words].all(axis=1))
            self._held[relation] = np.random.default_rng(0).choice(eligible, HELD_OUT, replace=False)
            kept[relation] = Observed(*(np.delete(part, self._held[relation], axis=0) for part in observed))
        fitted_on = Space(space.words, space.counts, space.vectors, kept)
        self.batches = Batches(phrase_spaces([fitted_on], [False], SEARCHED)[0])
        self._turney = [item for item in turney if self.batches.knows("ANN", item)]

    def checks(self, data_dir: Path) -> Column:
        rows, pairs = {word: row for row, word in enumerate(self._space.words)}, []
        men = read_rows(data_dir / "words/men.csv")
        for row in men:
            found = [rows.get((word[:-2], _MEN_TAGS[word[-1]])) for word in (row["word1"], row["word2"])]
            if None not in found:
                pairs.append((np.dot(*self._space.vectors[found]), float(row["similarity"])))
        column: Column = {"MEN, Spearman": f"{spearmanr(pairs)[0]:.2f} ({len(pairs):,} of {len(men):,} pairs)"}
        for relation, held in self._held.items():
            composed = unit(self.batches.compose(relation, *self._held_words(relation)))
            nearest = top_k(composed, self._space.phrases[relation].vectors, 1)[0][:, 0]
            column[f"Observed {relation} from composed"] = f"{(nearest == held).mean():.2f}"
        return column

    def table_1(self) -> Column:
        column: Column = {"Items": len(self._turney)}
        for equation in EQUATIONS:
            noun, *parts = an_n_ranks(self.batches, self._turney, equation)
            column["A∘N → N"] = f"{noun.median:g}"
            column[f"N → A, N ({equation})"] = joined((part.median for part in parts), "g")
        return column

    def table_2(self) -> Column:
        column: Column = {}
        for sign, equation in ((".", "eq. 2"), ("∘", "eq. 3")):
            for relation, held in self._held.items():
                words = self._held_words(relation)
                observed = self._space.phrases[relation].vectors[held]
                vectors = observed if sign == "." else self.batches.compose(relation, *words)
                parts = zip(relation, self.batches.decompose(vectors, relation, equation), words, strict=True)
                found = [self.batches.search(*part) for part in parts]
                both = ((found[0].ranks == 1) & (found[1].ranks == 1)).mean()
                column[f"{sign.join(relation)} ({equation})"] = f"{joined(f.accuracy for f in found)} ({both:.3f})"
        return column

    def table_3(self) -> Column:
        space = self.batches.space
        return {
            noun: space.generate(space.compose(noun), "AN", without=[noun])[0].text
            if self.batches.knows("N", [noun])
            else NO_VECTOR
            for noun in TABLE_3.split()
        }

    def table_4(self) -> Column:
        items = [item for item in npn_items() if item[2] and self.batches.knows("ANPN", item)]
        column: Column = {"Items": len(items)}
        for equation in EQUATIONS:
            found = npn_ranks(self.batches, items, equation)
            column[f"N, P, N ({equation})"] = ", ".join(f"{own.accuracy:.2f} ({own.median:g})" for own in found)
        return column

    def table_5(self) -> Column:
        space = self.batches.space
        return {
            phrase: space.generate(space.compose(("AN", *phrase.split())), "NPN")[0].text
            if self.batches.knows("AN", phrase.split())
            else NO_VECTOR
            for phrase in TABLE_5.split(", ")
        }

    def correlations(self) -> Column:
        noun, *parts = an_n_ranks(self.batches, self._turney, "eq. 2")
        items = [item for item in npn_items() if item[2] and self.batches.knows("ANPN", item)]
        return {
            "A∘N → N": f"{noun.correlation:.2f}",
            "N → A, N": joined(part.correlation for part in parts),
            "A∘N → P, N": joined(part.correlation for part in npn_ranks(self.batches, items, "eq. 2")[1:]),
        }

    def paraphrasability(self, equation: str) -> tuple[np.ndarray, np.ndarray]:
        """Figure 1, on the phrases that can be composed: the confidence of each P N, and whether there is one."""
        items = [item for item in npn_items() if self.batches.knows("AN", item)]
        _, preposition, noun = npn_ranks(self.batches, items, equation)
        return (preposition.cosines + noun.cosines) / 2, np.array([bool(item[2]) for item in items])

    def figure_1(self) -> Column:
        return {f"AUC ({name})": f"{area_under_curve(*self.paraphrasability(name)):.2f}" for name in EQUATIONS}

    def _held_words(self, relation: str) -> list[list[str]]:
        columns = self._space.phrases[relation].words[self._held[relation]].T
        return [[self._space.words[row][0] for row in column] for column in columns]


def an_n_ranks(batches: Batches, items: list[tuple[str, str, str]], equation: str) -> list[Found]:
    """The paraphrase from the phrase; the adjective and the noun from the paraphrase. Input nouns are left out."""
    adjectives, nouns, paraphrases = zip(*items, strict=True)
    modifiers, heads = batches.decompose(batches.compose("N", paraphrases), "AN", equation)
    return [
        batches.search("N", batches.compose("AN", adjectives, nouns), paraphrases, nouns),
        batches.search("A", modifiers, adjectives),
        batches.search("N", heads, nouns, paraphrases),
    ]


def npn_ranks(batches: Batches, items: list[tuple[str, str, str, str]], equation: str) -> list[Found]:
    """The first noun, the preposition, and the second noun, which may not repeat the first one generated."""
    adjectives, nouns, prepositions, objects = zip(*items, strict=True)
    middles, lasts, firsts = batches.decompose(batches.compose("AN", adjectives, nouns), "NPN", equation)
    first = batches.search("N", firsts, nouns)
    return [first, batches.search("P", middles, prepositions), batches.search("N", lasts, objects, first.words)]

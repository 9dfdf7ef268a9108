"""A batch of phrases to their likely parses, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from xlgen.formats.squeeze import COUNTS
from xlgen.languages.links import IS_ROOT
from xlgen.languages.tokens import tokenise
from xlgen.phrases.model import Direction
from xlgen.phrases.ragged import expand, log_softmax, prune, runs
from xlgen.phrases.shapes import NODE, Shape, Shapes, find_shapes
from xlgen.phrases.words import RECORD, Refusal, Word, WordReader

if TYPE_CHECKING:
    from xlgen.phrases.glossary import Glossary

MAX_WORDS = 6
MAX_PHRASE_LENGTH = 300
_MARGIN, _MOST_PARSES = 3.0, 4
_TRUST_IN_PAIRS = 0.6  # under 1, since the tagger misreads an ambiguous pair (vecchio amico) alike every time
_DISAGREEMENT = -6.0
_CLAUSE_ODDS = 0.004  # that input with a possible verb is a clause, before its words are weighed
_LEAST_NOUN_PHRASE_CHANCE = 0.25
_TOO_LONG = f"a phrase may have {MAX_WORDS} words, besides articles and degree adverbs"
_NO_NOUN_PHRASE = "this is not a noun with its modifiers"


@dataclass
class Forest:
    """Parses, grouped by phrase. `nodes` are `NODE` records; a parse has `sizes` of them from `firsts` on."""

    phrases: np.ndarray
    chances: np.ndarray  # logarithms
    firsts: np.ndarray
    sizes: np.ndarray
    trees: list[tuple[Sequence[Word], Shape]]
    nodes: np.ndarray
    parses: np.ndarray
    parents: np.ndarray  # the root is its own
    entries: np.ndarray
    noun_phrase_chances: np.ndarray  # by phrase


def clean_tokens(phrase: str) -> list[str]:
    if len(phrase) > MAX_PHRASE_LENGTH:
        raise Refusal("unsupported", f"a phrase may have {MAX_PHRASE_LENGTH} characters, and this has {len(phrase):,}")
    tokens = tokenise(phrase.strip().strip('"“”«»„').rstrip(".,;:…"))
    if not tokens:
        raise Refusal("unsupported", "there is no word here")
    return tokens


class Parser:
    def __init__(self, direction: Direction) -> None:
        self._language = direction.source
        grammar = direction.source.grammar
        articles = (word for word, marker in grammar.markers.items() if not marker.preposition)
        self._uncounted = {*grammar.degrees.values(), *articles, grammar.possessive}
        self.reader = WordReader(direction)
        self.glossary: Glossary | None = None
        self._shapes = lru_cache(1 << 15)(self._find_shapes)

    def parse(self, phrases: Sequence[str]) -> tuple[Forest | None, dict[int, Refusal]]:
        """The parses of the phrases that have any, and the refusal of each other one."""
        refusals: dict[int, Refusal] = {}
        rows: list[tuple[int, Sequence[Word], Shapes]] = []
        for index, phrase in enumerate(phrases):
            try:
                before = len(rows)
                for words in self._segmentations(clean_tokens(phrase)):
                    shapes = self._shapes(tuple([word.kind for word in words]))
                    if shapes.shapes:
                        rows.append((index, words, shapes))
                if len(rows) == before:
                    raise Refusal("unsupported", _NO_NOUN_PHRASE)
            except Refusal as refusal:
                refusals[index] = refusal.with_traceback(None)
        if not rows:
            return None, refusals
        forest = self._weigh(rows, len(phrases))
        for index in (forest.noun_phrase_chances < _LEAST_NOUN_PHRASE_CHANCE).nonzero()[0].tolist():
            refusals[index] = Refusal("unsupported", "this reads as a clause with a verb, not as a noun phrase")
        return forest, refusals

    def _find_shapes(self, kinds: tuple[int, ...]) -> Shapes:
        return find_shapes([self.reader.kinds[kind] for kind in kinds], self._language)

    def _segmentations(self, tokens: list[str]) -> list[list[Word]]:
        """The phrase word by word, and once more for each term of several words or listed hyphenated word in it."""
        if len(tokens) > MAX_WORDS and sum(token.lower() not in self._uncounted for token in tokens) > MAX_WORDS:
            raise Refusal("unsupported", _TOO_LONG)
        words: list[Word] = []
        for token in self.glossary.mark(tokens) if self.glossary else tokens:
            found = self.reader.read(token) if isinstance(token, str) else (token,)
            if isinstance(found, Refusal):
                raise found
            words += found
        segmentations = [words]
        for start, word in enumerate(words):
            if word.parts:
                segmentations.append([*words[:start], *word.parts, *words[start + 1 :]])
            text = word.text
            for end in range(start + 1, len(words)) if word.terms else ():
                text = f"{text} {words[end].text}"
                if text in word.terms and not any(other.is_approved for other in words[start : end + 1]):
                    segmentations.append([*words[:start], self.reader.term(text), *words[end + 1 :]])
        short = [own for own in segmentations if len(own) <= MAX_WORDS or self._fits(own)]
        if not short:
            raise Refusal("unsupported", _TOO_LONG)
        return short

    def _fits(self, words: list[Word]) -> bool:
        """Splitting at hyphens may make a short phrase long."""
        return sum(word.text not in self._uncounted for word in words) <= MAX_WORDS and len(words) <= 2 * MAX_WORDS

    def _weigh(self, rows: list[tuple[int, Sequence[Word], Shapes]], phrase_count: int) -> Forest:
        """A parse's probability is that of its words, times the lift of each link. The best few are kept."""
        words = np.frombuffer(b"".join([word.record for _, row, _ in rows for word in row]), RECORD)
        nodes = np.frombuffer(b"".join([shapes.records for _, _, shapes in rows]), NODE)
        row_phrases, word_counts, node_counts = np.array([(i, len(w), len(s.records)) for i, w, s in rows]).T
        word_starts = word_counts.cumsum() - word_counts
        node_rows = np.arange(len(rows)).repeat(node_counts // NODE.itemsize)
        node_words = word_starts[node_rows] + nodes["word"]
        is_root = nodes["parent"] < 0
        firsts, parses = is_root.nonzero()[0], is_root.cumsum() - 1
        entries = words["entries"][node_words, nodes["reading"]]
        heads = entries[firsts[parses] + np.maximum(nodes["parent"], 0)]
        lifts = np.where(is_root, 0, self.lift(heads, entries, nodes["link"])) + _DISAGREEMENT * nodes["disagrees"]
        scores = np.add.reduceat(words["logs"][node_words, nodes["reading"]] + lifts, firsts)
        parse_rows = node_rows[firsts]
        phrases = row_phrases[parse_rows]
        chances, totals = log_softmax(scores, phrases)

        # The rival reading: any one of the words is a verb, and the words are independent.
        # A verb seldom follows an article, and with a subject it tends to look the other number: dogs bark, dog barks.
        is_plural, follows_plural = words["is_plural"], np.roll(words["is_plural"], 1)
        suits_verb = np.roll(words["nominal"] < 0, 1) * np.where(
            is_plural == follows_plural, 0.2, 3 + 40 * follows_plural
        )
        suits_verb[word_starts] = 1
        verb_odds = np.add.reduceat(words["verb"] * suits_verb, word_starts) * (word_counts > 1) * _CLAUSE_ODDS
        clauses = np.add.reduceat(words["nominal"], word_starts) + np.log(verb_odds + 1e-30)
        leading = runs(phrases)[0]
        noun_phrase_chances = np.ones(phrase_count)
        noun_phrase_chances[phrases[leading]] = 1 / (1 + np.exp((clauses[parse_rows] - totals)[leading].clip(max=50)))

        kept = prune(chances, phrases, _MARGIN, _MOST_PARSES)
        row_starts, row_of_parse = runs(parse_rows)
        picks = zip(parse_rows[kept].tolist(), (kept - row_starts[row_of_parse[kept]]).tolist(), strict=True)
        trees = [(rows[row][1], rows[row][2].shapes[shape]) for row, shape in picks]
        sizes = np.bincount(parses)[kept]
        parses, kept_nodes = expand(firsts[kept], sizes)
        firsts, nodes = sizes.cumsum() - sizes, nodes[kept_nodes]
        parents = firsts[parses] + np.maximum(nodes["parent"], 0)
        return Forest(
            phrases[kept], chances[kept], firsts, sizes, trees, nodes, parses, parents, entries[kept_nodes],
            noun_phrase_chances,
        )  # fmt: skip

    def lift(self, heads: np.ndarray, modifiers: np.ndarray, links: np.ndarray) -> np.ndarray:
        """log P(link and modifier | head) / P(modifier), from each word's habits and from the pair's count."""
        language, usage = self._language, self._language.usage
        head_counts, modifier_counts = (COUNTS[language.lexicon.counts[entries]] + 1 for entries in (heads, modifiers))
        habits = usage.rate(heads, links, True) * usage.rate(modifiers, links, False) / (usage.link_counts[links] + 1)
        seen = usage.seen(heads, modifiers).with_class(slice(None), usage.classes[links]) * ~IS_ROOT[links]
        surplus = seen / (head_counts * modifier_counts * habits)
        return np.log(0.5 * language.tokens * habits) + _TRUST_IN_PAIRS * np.log1p(surplus)

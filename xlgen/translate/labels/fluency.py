"""How likely a run of target words is: roughly, a pair at a time, for the search; and in full, for the ranking."""

from collections.abc import Sequence

import numpy as np

from xlgen.constructions.hashing import combine, hash_rows
from xlgen.constructions.tables import CLOSINGS, OPENINGS, ConstructionTable, NgramTable
from xlgen.constructions.words import WordColumns
from xlgen.ragged import expand, first_equals, ranges_of
from xlgen.translate.labels.agreement import agreement_features
from xlgen.translate.labels.batch import Batch
from xlgen.translate.labels.scorer import FLUENCY_FEATURES, Indicators, Scorer, indicator_columns

_CLASS_PAIR = 20
_RARE_COMPANION = 0.1


class Fluency:
    """The batch's target words are followed by an opening and a closing for each kind of ending."""

    def __init__(self, batch: Batch, tables: Sequence[ConstructionTable], scorer: Scorer) -> None:
        self._batch, self._tables, self._scorer = batch, tables, scorer
        facts: WordColumns = batch.target_words.facts()
        self.openings = len(facts.exact) + batch.endings  # (labels,)
        self.closings = self.openings + len(OPENINGS)
        self._hashes, self._classes, self._content = (
            np.concatenate((column, OPENINGS, CLOSINGS))
            for column in (facts.general, facts.word_class, facts.stem * facts.is_content)
        )
        self._stems = facts.stem
        self._histories = combine(0, self._hashes)
        self._class_histories = combine(_CLASS_PAIR, self._classes)
        self._unigrams = tables[0].ngrams.unigrams(self._hashes)
        self._backoffs = [table.ngrams[self._histories][1] for table in tables]
        self.word_scores = scorer.fluency[0] * np.log(self._unigrams)
        self.word_scores[0] = 0

    def pair_scores(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """What knowing the word `before` adds to the score of the word `after`. Nothing, if either is padding."""
        scores = np.zeros(len(before), np.float32)
        rows = ((before > 0) & (after > 0)).nonzero()[0]
        before, after = before[rows], after[rows]
        pairs, unigrams = combine(self._histories[before], self._hashes[after]), self._unigrams[after]
        general = own = self._tables[0].ngrams.first(pairs) + self._backoffs[0][before] * unigrams
        for memory, backoffs in zip(self._tables[1:], self._backoffs[1:], strict=True):
            own = memory.ngrams.first(pairs) + backoffs[before] * own
        classes = indicator_columns(combine(self._class_histories[before], self._classes[after]))
        weight, own_weight = self._scorer.fluency[:2]
        gains = weight * np.log(general / unigrams) + self._scorer.indicators[classes]
        scores[rows] = gains if own is general else gains + own_weight * np.log(own / general)
        return scores

    def describe(
        self,
        labels: np.ndarray,
        masses: np.ndarray,
        owners: np.ndarray,
        words: np.ndarray,
        noun_cells: np.ndarray,
        adjective_cells: np.ndarray,
    ) -> tuple[np.ndarray, tuple[Indicators, Indicators]]:
        """For translations of `labels`, whose `words` lie end to end: their features (translations, features), and
        the indicators of their words and of their wholes."""
        count = len(labels)
        opens, lengths = ranges_of(owners, count)
        opens += 2 * np.arange(count)
        text_owners = np.arange(count).repeat(lengths + 2)
        text = self.closings[labels][text_owners]
        text[opens], text[np.arange(len(words)) + 2 * owners + 1] = self.openings[labels], words
        is_predicted = np.ones(len(text), bool)
        is_predicted[opens] = False
        content = np.flatnonzero(self._content[text])
        classes = self._classes[text]

        def total(probabilities: np.ndarray, places: np.ndarray | slice = slice(None)) -> np.ndarray:
            return np.bincount(text_owners[places], np.log(probabilities) * is_predicted[places], count)

        general, own = _chain([table.ngrams for table in self._tables], self._hashes, text, 3)
        stems = self._content[text[content]]
        content_general, content_own = _chain(
            [table.content_ngrams for table in self._tables], self._content, text[content], 2
        )
        class_general, class_own = _chain([table.class_ngrams for table in self._tables], self._classes, text, 3)
        # The gain over unigrams, since the word n-grams have judged how common each word is.
        content_unigrams = self._tables[0].content_ngrams.unigrams(self._content)[text[content]]
        is_repeated = first_equals(combine(0, stems), text_owners[content]) != np.arange(len(content))
        features = {
            "ngrams": total(general),
            "memory_ngrams": total(own / general),
            "content_ngrams": total(content_general / content_unigrams, content),
            "memory_content_ngrams": total(content_own / content_general, content),
            "class_ngrams": total(class_general),
            "memory_class_ngrams": total(class_own / class_general),
            **self._companions(labels, owners, words),
            **agreement_features(owners, noun_cells, adjective_cells),
            "derivations": masses,
            "repeats": np.bincount(text_owners[content], is_repeated, count),
        }

        places = np.flatnonzero(is_predicted)
        source, tokens = self._batch.source, self._batch.tokens
        source_classes = hash_rows(self._batch.classes)[labels]
        first_words, endings = tokens[labels, 0], self._batch.endings[labels]
        target_classes = np.add.reduceat(combine(classes, np.arange(len(text)) - opens[text_owners]), opens)
        by_word = (
            combine(self._class_histories[text[places - 1]], classes[places]),
            combine(21, classes[places - 2] * is_predicted[places - 1], classes[places - 1], classes[places]),
        )
        by_text = (
            combine(22, self._batch.classes[labels, 0], classes[opens + 1], endings),
            combine(23, source.general[first_words], classes[opens + 1], endings),
            combine(24, source_classes, target_classes),
        )
        of_words = Indicators(text_owners[places], np.arange(len(places)), indicator_columns(np.array(by_word)))
        of_texts = Indicators(np.arange(count), np.arange(count), indicator_columns(np.array(by_text)))
        return np.array([features[name] for name in FLUENCY_FEATURES], np.float32).T, (of_words, of_texts)

    def _companions(self, labels: np.ndarray, owners: np.ndarray, words: np.ndarray) -> dict[str, np.ndarray]:
        """How well the words go with all the source's words in the memories, whether they translate them or not."""
        names = "memory_companions", "memory_companions_back"
        if memories := self._tables[1:]:
            lengths = self._batch.lengths[labels[owners]]
            places, columns = expand(np.zeros_like(lengths), lengths)
            source_stems = self._batch.source.stem[self._batch.tokens[labels[owners[places]], columns]]
            pairs = combine(0, source_stems, self._stems[words[places]])
            shares = np.max([memory.companions[pairs] for memory in memories], axis=0)
            gains = np.log1p(shares / _RARE_COMPANION) / lengths[places]
            return {
                name: np.bincount(owners[places], gain, len(labels)) for name, gain in zip(names, gains, strict=True)
            }
        return dict.fromkeys(names, np.zeros(len(labels)))


def _chain(
    tables: Sequence[NgramTable], words: np.ndarray, text: np.ndarray, order: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's probability by the bundled table, and by the memories, which fall back on it."""
    general = own = tables[0].probabilities(words, text, order)
    for memory in tables[1:]:
        own = memory.probabilities(words, text, order, own)
    return general, own

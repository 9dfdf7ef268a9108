"""The rows as a parallel corpus: tagged, with lemmas and attachments, and with their words aligned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

import numpy as np

from xlgen.corpus.attachments import Attachments, attach
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.lemmas import lemmatise
from xlgen.corpus.tagger import tag_text
from xlgen.corpus.text import LINE_END, Text, number_tokens
from xlgen.languages.tags import ADJ, ADP, DET, NOUN, PART, PROPN, VERB
from xlgen.training.lists.aligning import align_rows
from xlgen.training.lists.rows import MEMORY, Rows
from xlgen.training.paradigms import Paradigms, are_plural
from xlgen.training.resources import Resources

_NOMINAL_TAGS = [NOUN, ADJ, PART, PROPN, ADP, DET]
_LONGEST_HELD_OUT = 7  # tokens


@dataclass
class RowCorpus:
    """One side of the rows, a row a line."""

    corpus: Corpus

    @cached_property
    def ends(self) -> np.ndarray:
        """Where each row's line end is."""
        return np.flatnonzero(self.corpus.text.ids == LINE_END)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.ends, prepend=-1) - 1

    @cached_property
    def token_rows(self) -> np.ndarray:
        return np.arange(len(self.ends), dtype=np.int32).repeat(self.lengths + 1)

    @cached_property
    def is_nominal(self) -> np.ndarray:
        """Which rows hold nothing but nouns, adjectives, prepositions and articles."""
        others = np.bincount(self.token_rows, ~np.isin(self.corpus.tags, _NOMINAL_TAGS), len(self.ends))
        return others == 1  # the line end

    def only(self, rows: np.ndarray) -> Corpus:
        """The corpus in which no other row has a lemma or an attachment. `rows` is a mask."""
        is_kept, corpus = rows[self.token_rows], self.corpus
        lemmas = replace(corpus.lemmas, entries=np.where(is_kept, corpus.lemmas.entries, np.int32(-1)))
        attachments = Attachments(corpus.attachments.offsets * is_kept, corpus.attachments.links)
        return Corpus(corpus.text, corpus.tags, lemmas, attachments)


@dataclass
class TaggedRows:
    sides: list[RowCorpus]
    alignments: np.ndarray  # (alignments, 2) token positions
    is_held_out: np.ndarray  # (rows,) to fit the scorers on

    @property
    def is_phrase(self) -> np.ndarray:
        """A dictionary lists rare and common words alike, so rows of one word say nothing of how a word is used."""
        return np.minimum(*(side.lengths for side in self.sides)) > 1


def tag_rows(rows: Rows, languages: Sequence[Resources]) -> TaggedRows:
    texts = [number_tokens([(row.texts[side] for row in rows.rows)]) for side in (0, 1)]
    is_segment, languages = rows.of_kind(MEMORY), _with_listed_words(rows, languages)
    tags = [_tags(text, is_segment, language) for text, language in zip(texts, languages, strict=True)]
    _mark_commands(texts, tags, is_segment, languages)
    sides = []
    for text, side_tags, language in zip(texts, tags, languages, strict=True):
        known = language.grammar, language.lexemes, language.analogy
        lemmas = lemmatise(text, side_tags, *known, language.frequencies.get)
        sides.append(RowCorpus(Corpus(text, side_tags, lemmas, attach(text, side_tags, lemmas, language.grammar))))
    alignments = align_rows([side.corpus for side in sides], [language.grammar for language in languages])
    return TaggedRows(sides, alignments, _hold_out(rows, sides))


def _with_listed_words(rows: Rows, languages: Sequence[Resources]) -> list[Resources]:
    """The lexicons, with the nouns and adjectives that the lists define. An ending alone often mistags a rare word."""
    paradigms = Paradigms(languages[0], languages[1]), Paradigms(languages[1], languages[0])
    lexemes = [list(language.lexemes) for language in languages]
    known = [
        {(form, ADJ if lexeme.pos == PART else lexeme.pos) for lexeme in side for form in lexeme.cells_by_form()}
        for side in lexemes
    ]
    for row in rows.rows:
        for side, word in enumerate(row.texts if row.pos in (NOUN, ADJ) else ()):
            if word.isalpha() and word.islower() and (word, row.pos) not in known[side]:
                is_lemma = row.pos == ADJ or not are_plural(row.texts, paradigms)
                lexemes[side].append(lexeme := paradigms[side].guess(word, row.pos, is_lemma))
                known[side].update((form, lexeme.pos) for form in lexeme.forms)
    return [replace(language, lexemes=side) for language, side in zip(languages, lexemes, strict=True)]


def _tags(text: Text, is_segment: np.ndarray, language: Resources) -> np.ndarray:
    """A term has no verb, so in a term list a word that can be a noun or an adjective is one."""
    nominal = [lexeme for lexeme in language.lexemes if lexeme.pos != VERB]
    in_segments, in_terms = (
        tag_text(text, language.grammar, lexemes, language.analogy) for lexemes in (language.lexemes, nominal)
    )
    is_end = text.ids == LINE_END
    return np.where(is_segment[np.cumsum(is_end) - is_end], in_segments, in_terms)


def _mark_commands(
    texts: Sequence[Text], tags: Sequence[np.ndarray], is_segment: np.ndarray, languages: Sequence[Resources]
) -> None:
    """`print page` and `stampa pagina` look like compounds. Where both first words can be verbs, they are."""
    starts, is_command = [], is_segment.copy()
    for text, side_tags, language in zip(texts, tags, languages, strict=True):
        verbs = {form for lexeme in language.lexemes if lexeme.pos == VERB for form in lexeme.cells_by_form()}
        first = np.append(0, np.flatnonzero(text.ids == LINE_END)[:-1] + 1)
        second = np.minimum(first + 1, len(side_tags) - 1)
        is_command &= np.array([word in verbs for word in text.words])[text.ids[first]]
        is_command &= (text.ids[second] != LINE_END) & (side_tags[second] != ADP) & (side_tags[first] != PART)
        starts.append(first)
    for side_tags, first in zip(tags, starts, strict=True):
        side_tags[first[is_command]] = VERB


def _hold_out(rows: Rows, sides: Sequence[RowCorpus]) -> np.ndarray:
    """From each group of files, about `held_out` noun phrases, by a hash. A file's rows for one source go together."""
    is_eligible = sides[0].is_nominal & sides[1].is_nominal & (sides[0].lengths <= _LONGEST_HELD_OUT)
    keys = (f"{rows.files[row.file].name} {row.texts[0]}" for row in rows.rows)
    hashes = np.array([crc32(key.encode()) for key in keys])
    groups = np.array([rows.files[row.file].group for row in rows.rows])
    is_held_out = np.zeros(len(groups), np.bool_)
    for group, wanted in {file.group: file.held_out for file in rows.files}.items():
        is_member = is_eligible & (groups == group)
        is_held_out |= is_member & np.isin(hashes, np.sort(hashes[is_member])[:wanted])
    return is_held_out

"""What the lists say of a model's entries, from all their rows or from some."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlgen.formats.references import Reference, reverse_references
from xlgen.languages.lexicon import PLACEHOLDERS
from xlgen.languages.tags import NOUN, PLURAL_CELLS
from xlgen.model.fields import FIELD_COUNT
from xlgen.training.aligned import Aligned, describe_aligned
from xlgen.training.finder import Finder
from xlgen.training.inventory import Inventories, Inventory, match_attestation
from xlgen.training.lists.learned import Knowledge, Lists
from xlgen.training.lists.rows import DICTIONARY, LABELLED, MEMORY, TERMS
from xlgen.training.monolingual import Counted, Edges, count_corpus
from xlgen.training.references import ReferenceSet
from xlgen.training.resources import Resources

# How many aligned words a row is worth when it gives a term's number. A catalogue puts headings in the plural.
_NUMBER_WEIGHTS = {DICTIONARY: 4.0, LABELLED: 12.0, TERMS: 0.8, MEMORY: 1.5}
_ORDINARY_COUNT = 600
_SECOND_CHOICE = 0.4  # of a labelled row after the first for its source


class Attested(NamedTuple):
    """One row for each pair of entries in each attestation."""

    entries: np.ndarray  # (2 sides, rows)
    weights: np.ndarray  # (2 source sides, rows): its list's trust, shared with the list's other rows for this pair
    is_plural: np.ndarray  # (2 sides, rows)
    number_weights: np.ndarray
    files: np.ndarray
    fields: np.ndarray
    is_labelled: np.ndarray
    rows: np.ndarray  # of the lists

    def only(self, rows: np.ndarray) -> "Attested":
        return Attested(*(column[..., rows] for column in self))


@dataclass
class ListEvidence:
    """Every list is by side. `field_edges` and `field_counts` are by field too."""

    attested: Attested
    aligned: list[Aligned]
    aligned_fields: np.ndarray  # (alignments,)
    counted: list[Counted]
    field_edges: list[list[Edges]]
    field_counts: list[np.ndarray]  # (fields, entries)
    offensive: list[np.ndarray]  # entries


def weigh_lists(
    lists: Lists | None, inventories: Inventories, languages: Sequence[Resources], knowledge: Knowledge
) -> ListEvidence | None:
    if lists is None:
        return None
    tagged, fields = lists.tagged, lists.rows.fields
    is_used = lists.known_rows(knowledge)
    finders = [Finder(inventory.lexemes) for inventory in inventories.sides]
    attested = _attested(lists, finders)
    aligned_rows = tagged.sides[0].token_rows[tagged.alignments[:, 0]]
    evidence = ListEvidence(attested.only(is_used[attested.rows]), [], fields[aligned_rows], [], [], [], [])
    for side, corpus in enumerate(lists.phrase_corpora(knowledge)):
        rows, inventory, language = tagged.sides[side], inventories.sides[side].for_rows(), languages[side]
        evidence.aligned.append(describe_aligned(tagged.alignments[:, side], corpus, inventory, language))
        evidence.counted.append(count_corpus(corpus, inventory, language))
        entries = inventory.entry_table[rows.corpus.lemmas.entries]  # (tokens,)
        token_fields, size = fields[rows.token_rows].astype(np.intp), len(inventory.lexemes)
        is_counted = (entries >= 0) & is_used[rows.token_rows]
        counts = np.bincount((token_fields * size + entries)[is_counted], minlength=FIELD_COUNT * size)
        evidence.field_counts.append(counts.reshape(FIELD_COUNT, size))
        heads, modifiers = corpus.attachments.edges()
        is_known = np.minimum(entries[heads], entries[modifiers]) >= 0
        columns = np.array([entries[heads], entries[modifiers], corpus.attachments.links[modifiers]])
        by_field = (columns[:, is_known & (token_fields[heads] == field)] for field in range(FIELD_COUNT))
        evidence.field_edges.append([Edges.of(h, m, links, np.ones(len(links)), size) for h, m, links in by_field])
        evidence.offensive.append(_entries_of(lists.rows.offensive[side], finders[side], inventory))
    return evidence


def held_out_references(lists: Lists | None) -> list[list[ReferenceSet]]:
    """By source side, the held-out rows of each field; those of a language model apart from those of people."""
    by_set: dict[tuple[int, bool], dict[str, list[Reference]]] = {}
    for number in np.flatnonzero(lists.tagged.is_held_out).tolist() if lists else ():
        assert lists
        row = lists.rows.rows[number]
        references = by_set.setdefault((row.field, lists.rows.files[row.file].kind != LABELLED), {})
        references.setdefault(row.texts[0], []).append(Reference(row.texts[1]))
    forward = [ReferenceSet(references, *key) for key, references in sorted(by_set.items())]
    return [forward, [found._replace(references=reverse_references(found.references)) for found in forward]]


def _attested(lists: Lists, finders: Sequence[Finder]) -> Attested:
    rows, found = lists.rows.rows, lists.attestations.found
    matches = [(at, *pair) for at, one in enumerate(found) for pair in match_attestation(one, finders)]
    matches = [match for match in matches if min(match[1:]) >= len(PLACEHOLDERS)]
    owners, *entries = np.array(matches, np.intp).reshape(-1, 3).T
    witnesses, row_numbers = np.array([(one.witness, one.row) for one in found], np.intp).reshape(-1, 2)[owners].T

    # One list's repeats of a pair count for a little more than one row.
    _, pairs, repeats = np.unique(np.array([*entries, witnesses]), axis=1, return_inverse=True, return_counts=True)
    shares = ((1 + 0.3 * np.log(repeats)) / repeats)[pairs]
    seen: Counter[tuple[int, str]] = Counter()
    ranks = []
    for one in found:
        ranks.append(seen[one.witness, one.texts[0]] * (one.kind == LABELLED and not one.is_mined))
        seen[one.witness, one.texts[0]] += 1
    weights = lists.attestations.trust[:, witnesses] * shares
    weights[0] *= np.where(np.array(ranks)[owners] > 0, _SECOND_CHOICE, 1)

    is_plural = [
        [_is_plural(finders[side], match[1 + side], found[match[0]].key[side]) for match in matches] for side in (0, 1)
    ]
    number_weights = np.array([_NUMBER_WEIGHTS[one.kind] * (not one.is_mined) for one in found])[owners]
    is_noun = np.array([lexeme.pos == NOUN for lexeme in finders[0].lexemes])[entries[0]]
    return Attested(
        entries=np.array(entries),
        weights=weights,
        is_plural=np.array(is_plural, np.bool_),
        number_weights=number_weights * is_noun * shares,
        files=witnesses // 2,
        fields=np.array([rows[row].field for row in row_numbers.tolist()], np.intp),
        is_labelled=np.array([one.kind == LABELLED and not one.is_mined for one in found], np.bool_)[owners],
        rows=row_numbers,
    )


def _is_plural(finder: Finder, entry: int, form: str) -> bool:
    return not finder.lexemes[entry].cells_by_form()[form] & ~PLURAL_CELLS


def _entries_of(words: set[str], finder: Finder, inventory: Inventory) -> np.ndarray:
    """A word that the corpus uses often is an ordinary one, whatever else it may mean."""
    entries = np.array([entry for word in sorted(words) for entry in finder.find(word)], np.intp)
    return entries[inventory.counts[entries] < _ORDINARY_COUNT]

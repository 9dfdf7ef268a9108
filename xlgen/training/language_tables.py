"""One language's lexicon and word list, and where its entries stand in the shared space."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from xlgen.formats.squeeze import narrow, squeeze
from xlgen.formats.strings import StringMap
from xlgen.languages.lexicon import Lexicon
from xlgen.languages.links import IS_ADJECTIVE
from xlgen.languages.tags import ADJ, ADV, NOUN, VERB
from xlgen.languages.word_list import NOMINAL, OTHER, UNLISTED, Attested, WordList, zipf
from xlgen.model.fields import FIELD_COUNT, STEPS_PER_RATE, USUAL_RATE
from xlgen.model.phrases import VECTOR_SCALE
from xlgen.training.aligned import Aligned
from xlgen.training.bilingual import Bilingual
from xlgen.training.finder import Finder
from xlgen.training.inventory import Inventories, Inventory
from xlgen.training.lists.evidence import ListEvidence
from xlgen.training.monolingual import Counted
from xlgen.training.resources import Resources
from xlgen.training.shared_space import LemmaSpace
from xlgen.training.spellings import favour_interjections, find_senses

_COMMON_ACRONYM = 5e-7
_TERM_PLURAL_SHARE = 0.4  # a term's plurals are not counted apart
_RIDGE = 20.0
_FEWEST_TRANSLATED = 10


def language_arrays(
    side: int,
    language: Resources,
    inventories: Inventories,
    counted: Counted,
    bilingual: Bilingual,
    lists: ListEvidence | None,
    space: LemmaSpace,
) -> dict[str, np.ndarray]:
    code, inventory = language.code, inventories.sides[side]
    attested, is_labelled = np.zeros(len(inventory.lexemes)), np.zeros(len(inventory.lexemes), np.bool_)
    if lists:
        counted = counted.plus(lists.counted[side])
        np.add.at(attested, lists.attested.entries[side], lists.attested.weights[side])
        is_labelled[lists.attested.entries[side, lists.attested.is_labelled]] = True
    is_listed = (bilingual.dictionaries[side].sum(axis=1) > 0) | (attested > 0)
    plain_shares = _plain_shares(bilingual.aligned[side], bilingual.aligned[1 - side], is_listed)
    form_counts = counted.form_counts
    if not language.grammar.compounds_precede:
        form_counts = _retag_by_translations(
            form_counts, inventory, bilingual.aligned[side], bilingual.aligned[1 - side]
        )
    senses, graded = find_senses(language, inventory, form_counts, plain_shares, attested)
    favour_interjections(senses, inventory, is_labelled)
    plural_shares = np.where(
        inventory.is_term, _TERM_PLURAL_SHARE, (counted.plural_counts + 0.6) / (counted.entry_counts + 2)
    )
    stand_ins, vectors = _stand_ins(inventory, language), space.context[side]
    field_counts = lists.field_counts[side] if lists else np.zeros((FIELD_COUNT, len(inventory.lexemes)))
    arrays = {
        "counts": squeeze(counted.entry_counts),
        "plural_shares": np.rint(255 * plural_shares.clip(0, 1)).astype(np.uint8),
        "stand_ins": narrow(stand_ins),
        "vectors": np.rint(vectors * VECTOR_SCALE).clip(-127, 127).astype(np.int8),
        "vector_rows": narrow(space.context_rows[side][stand_ins]),
        "field_rates": _field_rates(field_counts, inventory, vectors),
        **WordList.pack(_word_list(language, senses), "words"),
        **StringMap.pack(language.analogy.table, "endings"),
    }
    named = {f"{code}.{name}": array for name, array in arrays.items()}
    return named | Lexicon.pack(inventory.lexemes, senses, counted.verb_counts, graded, code)


def _plain_shares(aligned: Aligned, other: Aligned, is_listed: np.ndarray) -> np.ndarray:
    """How often each entry translates as one word, rather than as `more`, `most` or `not` and a word."""
    is_known = aligned.entries >= 0
    total = np.bincount(aligned.entries[is_known], minlength=len(is_listed))
    graded = np.bincount(aligned.entries[is_known & other.is_graded], minlength=len(is_listed))
    return (total - graded + 3 * np.where(is_listed, 0.8, 0.01)) / (total + 3)


def _retag_by_translations(
    form_counts: Counter[tuple[int, str]], inventory: Inventory, aligned: Aligned, other: Aligned
) -> Counter[tuple[int, str]]:
    """The tagger takes `ultimi` in `ultimi dati` for a noun. As often as it translates as an adjective, it was one."""
    size, is_known = len(inventory.lexemes), aligned.entries >= 0
    as_adjective = np.bincount(aligned.entries[is_known & IS_ADJECTIVE[other.links]], minlength=size)
    as_noun = np.bincount(aligned.entries[is_known & other.is_noun], minlength=size)
    shares = (as_adjective / (as_adjective + as_noun + _FEWEST_TRANSLATED)).tolist()
    adjectives = {form: entry for entry, form in form_counts if inventory.pos[entry] == ADJ}
    retagged = form_counts.copy()
    for (entry, form), count in form_counts.items():
        if form in adjectives and inventory.pos[entry] == NOUN:
            retagged[entry, form] -= round(count * shares[entry])
            retagged[adjectives[form], form] += round(count * shares[entry])
    return retagged


def _stand_ins(inventory: Inventory, language: Resources) -> np.ndarray:
    """A term combines as its head word does. Any other entry stands for itself."""
    inflector = Finder(inventory.lexemes).inflector(inventory.counts.tolist(), language)
    stand_ins = np.arange(len(inventory.lexemes))
    for entry in np.flatnonzero(inventory.is_term & (inventory.pos == NOUN)).tolist():
        if term := inflector.analyse(inventory.lexemes[entry].lemma).get(NOUN):
            stand_ins[entry] = term.entry
    return stand_ins


def _field_rates(counts: np.ndarray, inventory: Inventory, vectors: np.ndarray) -> np.ndarray:
    """How much more each field uses each word than general text does. Shapes: (fields, entries) to (fields, vectors).

    Half is the word's own count, and half what its vector predicts, which reaches the words that a field's lists lack.
    """
    general = 10 ** inventory.zipfs[: len(vectors) - 1] + 30
    counts = counts[:, : len(general)]
    expected = counts.sum(axis=1, keepdims=True) * general / general.sum()
    observed = np.pad(np.log((counts + 0.5) / (expected + 0.5)), ((0, 0), (0, 1)))  # (fields, vectors)
    gram = vectors.T @ vectors + _RIDGE * np.eye(vectors.shape[1])
    predicted = (vectors @ np.linalg.solve(gram, vectors.T @ observed.T)).T
    return np.rint(USUAL_RATE + STEPS_PER_RATE * (observed / 2 + predicted)).clip(0, 255).astype(np.uint8)


def _word_list(language: Resources, senses: Mapping[str, object]) -> dict[str, Attested]:
    kinds = {
        word: UNLISTED
        for word, frequency in language.frequencies.items()
        if word.isalpha() and (len(word) > 3 or frequency > _COMMON_ACRONYM)
    }
    for lexeme in sorted(language.lexemes, key=lambda lexeme: lexeme.pos not in (VERB, ADV)):
        kind = OTHER if lexeme.pos in (VERB, ADV) else NOMINAL
        kinds |= dict.fromkeys(filter(str.isalpha, lexeme.cells_by_form()), kind)
    kinds |= {form: NOMINAL for form in senses if form not in kinds and form.isalpha()}
    return {word: Attested(zipf(language.frequencies.get(word, 0)), kind) for word, kind in kinds.items()}

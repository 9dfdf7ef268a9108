"""The settings of a grammar file, from tagged text."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from xlgen.languages.grammar import DEFINITE, INDEFINITE
from xlgen.languages.induction.treebank import Treebank, Word
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.links import MAX_PREPOSITIONS
from xlgen.languages.tags import ADJ, ADP, AUX, CELLS, CONJ, DET, NOUN, PRON, TAGS
from xlgen.languages.tokens import key_of

_LEAST_SHARE = 0.1  # of a form's occurrences; a rarer tag is noise
_LEAST_ARTICLE_SHARE = 0.25  # of the nouns
_FEWEST_EXAMPLES = 3


def derive_settings(treebank: Treebank, lexemes: Sequence[Lexeme]) -> dict[str, Any]:
    tags: dict[str, Counter[int]] = defaultdict(Counter)
    for word, count in treebank.words.items():
        tags[key_of(word.form)][word.pos] += count
    usual = {
        form: {pos for pos, count in own.items() if count >= _LEAST_SHARE * own.total()}
        for form, own in tags.items()
        if form.isalpha()
    }
    closed = {pos: [form for form in usual if pos in usual[form]] for pos in (DET, ADP, AUX, PRON, CONJ)}
    prepositions = _prepositions(treebank, closed[ADP])
    articles, onsets = _articles(treebank)
    return {
        "compound_side": _compound_side(treebank),
        "genitive": prepositions[0] if prepositions else "",
        "prepositions": prepositions,
        "articles": articles,
        "onsets": onsets,
        "contractions": _contractions(treebank, prepositions, articles),
        "short_forms": _short_forms(treebank, lexemes),
        "function_words": {TAGS[pos]: " ".join(sorted(forms)) for pos, forms in closed.items()},
        "also_open": sorted({form for forms in closed.values() for form in forms if usual[form] & {NOUN, ADJ}}),
    }


def _prepositions(treebank: Treebank, adpositions: Sequence[str]) -> list[str]:
    """Those that most often link two nouns. The first is the genitive."""
    counts: Counter[str] = Counter()
    for word, count in treebank.linkers.items():
        if word.pos == ADP and word.form in adpositions:
            counts[word.form] += count
    return [form for form, _ in counts.most_common(MAX_PREPOSITIONS)]


def _compound_side(treebank: Treebank) -> str:
    """Of two adjacent nouns the head is more often the plural one. With no such sign, nouns go where adjectives do."""
    by_nouns = 0
    for (first, second), count in treebank.pairs.items():
        if first.pos == second.pos == NOUN:
            by_nouns += count * ((second.feature("Number") == "Plur") - (first.feature("Number") == "Plur"))
    precede = by_nouns > 0 if abs(by_nouns) >= _FEWEST_EXAMPLES else not treebank.adjectives_follow
    return "before" if precede else "after"


def _article_kinds(treebank: Treebank) -> dict[Word, str]:
    """By the feature Definite. In text without it, a determiner that goes with many of the nouns is the definite."""
    determiners = [word for word in treebank.words if word.pos == DET]
    names = {"Def": DEFINITE, "Ind": INDEFINITE}
    if kinds := {word: names[word.feature("Definite")] for word in determiners if word.feature("Definite") in names}:
        return kinds
    lemmas: Counter[str] = Counter()
    for word in determiners:
        lemmas[word.lemma] += treebank.words[word]
    nouns = sum(count for word, count in treebank.words.items() if word.pos == NOUN)
    commonest = [lemma for lemma, count in lemmas.most_common(1) if count >= _LEAST_ARTICLE_SHARE * nouns]
    return {word: DEFINITE for word in determiners if word.lemma in commonest}


def _articles(treebank: Treebank) -> tuple[dict[str, dict[str, list[str]]], dict[str, str]]:
    """The articles by kind, onset and cell, and the onsets: sets of first letters that call for other forms."""
    kinds = _article_kinds(treebank)
    counts: dict[tuple[str, str, int], Counter[str]] = defaultdict(Counter)
    for (word, following), count in treebank.pairs.items():
        if word in kinds and following.pos in (NOUN, ADJ):
            for cell in set(word.cells) & set(following.cells):
                for letter in ("", following.form[:1]):
                    counts[kinds[word], letter, cell][word.form] += count

    def row(kind: str, letter: str) -> tuple[str, ...]:
        tallies = (counts[kind, letter, cell] for cell in CELLS)
        enough = (own if own.total() >= _FEWEST_EXAMPLES else counts[kind, "", at] for at, own in enumerate(tallies))
        return tuple(own.most_common(1)[0][0] if own else "" for own in enough)

    found = sorted({kind for kind, _, _ in counts})
    letters: dict[tuple[tuple[str, ...], ...], str] = defaultdict(str)
    for letter in sorted({letter for _, letter, _ in counts}):
        letters[tuple(row(kind, letter) for kind in found)] += letter
    default = tuple(row(kind, "") for kind in found)
    names = letters | {default: "default"}
    articles = {kind: {name: list(rows[at]) for rows, name in names.items()} for at, kind in enumerate(found)}
    return articles, {name: f"[{re.escape(name)}]" for rows, name in names.items() if rows != default}


def _contractions(
    treebank: Treebank, prepositions: Sequence[str], articles: dict[str, dict[str, list[str]]]
) -> dict[str, dict[str, str]]:
    forms = {form for by_onset in articles.values() for row in by_onset.values() for form in row}
    found: dict[str, dict[str, str]] = {}
    for (token, *parts), _ in treebank.contractions.most_common():
        if len(parts) == 2 and parts[0] in prepositions and parts[1] in forms:
            found.setdefault(parts[0], {}).setdefault(parts[1], token)
    return found


def _short_forms(treebank: Treebank, lexemes: Sequence[Lexeme]) -> dict[str, dict[str, str]]:
    """The adjectives that are mostly cut short before a noun."""
    before_nouns: Counter[str] = Counter()
    for (word, following), count in treebank.pairs.items():
        if (word.pos, following.pos) == (ADJ, NOUN):
            before_nouns[word.form] += count
    return {
        lexeme.forms[cell]: {"default": short}
        for lexeme in lexemes
        for short, cell in lexeme.variants
        if lexeme.pos == ADJ
        and short not in lexeme.forms
        and lexeme.forms[cell].startswith(short)
        and before_nouns[short] >= max(_FEWEST_EXAMPLES, before_nouns[lexeme.forms[cell]])
    }

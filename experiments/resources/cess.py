"""The CESS-ESP treebank as CoNLL-U. Its tags are EAGLES codes, with a letter for each feature."""

import re
from collections.abc import Iterator
from pathlib import Path

LEAF = re.compile(r"\((\S+) ([^\s()]+) ([^\s()]+)\)")
UPOS = {
    "nc": "NOUN", "np": "PROPN", "a": "ADJ", "vm": "VERB", "v": "AUX", "r": "ADV", "d": "DET", "s": "ADP", "p": "PRON",
    "cc": "CCONJ", "cs": "SCONJ", "Z": "NUM", "F": "PUNCT",
}  # fmt: skip
GENDER_AT = {"n": 2, "a": 3, "d": 3}  # the number follows it
GENDERS = {"m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut"}
NUMBERS = {"s": "Number=Sing", "p": "Number=Plur"}
LEMMAS = {"gran": "grande", "buen": "bueno", "mal": "malo"}  # short adjectives, which the treebank leaves as they are
# Determiners in the treebank, whose English counterparts are adjectives.
ADJECTIVES = {"otro", "mismo", "mucho", "poco", "varios", "cierto", "propio", "diferente", "distinto", "diverso"}
CONTRACTIONS = {"del": "de", "al": "a"}

Word = tuple[str, str, str, str]


def conllu_lines(folder: Path) -> Iterator[str]:
    for file in sorted(folder.glob("*.tbf")):
        for tree in re.split(r"^\(", file.read_text("latin-1"), flags=re.M):
            number = 1
            for tag, form, lemma in LEAF.findall(tree):
                words = _words(tag, form, lemma)
                if form.lower() in CONTRACTIONS and len(words) == 2:
                    yield f"{number}-{number + 1}\t{form}" + "\t_" * 8
                for word, base, upos, features in words:
                    yield "\t".join([str(number), word, base, upos, "_", features, "_", "_", "_", "_"])
                    number += 1
            if number > 1:
                yield ""


def _words(tag: str, form: str, lemma: str) -> list[Word]:
    if form.startswith("*"):  # an elided word
        return []
    if tag.startswith("sp") and form.lower() in CONTRACTIONS:
        preposition = CONTRACTIONS[form.lower()]
        return [(preposition, preposition, "ADP", "_"), *_words("da0ms0", "el", "el")]
    upos = UPOS.get(tag[:2]) or UPOS.get(tag[0], "X")
    if "_" in form:  # a name or a set phrase, whose words have no tags of their own
        return [(part, "_", "PROPN" if part.istitle() else "X", "_") for part in form.split("_") if part]
    if upos == "DET" and lemma in ADJECTIVES:
        upos = "ADJ"
    if upos == "PUNCT":
        form = lemma = {"-Fpa-": "(", "-Fpt-": ")"}.get(form, form)
    return [(form, LEMMAS.get(lemma, lemma) if upos == "ADJ" else lemma, upos, _features(tag.ljust(7), lemma))]


def _features(tag: str, lemma: str) -> str:
    found = []
    if tag.startswith("da") or (tag.startswith("di") and lemma == "uno"):
        found = ["Definite=Def" if tag[1] == "a" else "Definite=Ind", "PronType=Art"]
    if tag[0] in GENDER_AT:
        found += [GENDERS.get(tag[GENDER_AT[tag[0]]], ""), NUMBERS.get(tag[GENDER_AT[tag[0]] + 1], "")]
    if tag.startswith("vmp"):
        found += [GENDERS.get(tag[6], ""), NUMBERS.get(tag[5], ""), "VerbForm=Part"]
    return "|".join(sorted(filter(None, found))) or "_"

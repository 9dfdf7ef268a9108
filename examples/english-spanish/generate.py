"""Write a toy English text, a Spanish CoNLL-U text and a dictionary into the current folder."""

import random
from pathlib import Path

NOUNS = {
    "dog": "perro", "horse": "caballo", "book": "libro", "river": "río", "wine": "vino", "hat": "sombrero",
    "castle": "castillo", "cat": "gato", "boat": "barco", "shoe": "zapato", "house": "casa", "door": "puerta",
    "chair": "silla", "road": "carretera", "window": "ventana", "shirt": "camisa", "table": "mesa", "apple": "manzana",
    "school": "escuela", "farm": "granja",
}  # fmt: skip
ADJECTIVES = {"red": "rojo", "black": "negro", "strange": "extraño", "dirty": "sucio", "famous": "famoso"}

Word = tuple[str, str, str, str]  # form, lemma, UPOS, features


def noun_phrase(adjective: str, noun: str, is_plural: bool) -> list[Word]:
    is_feminine, ending = noun.endswith("a"), "s" * is_plural
    features = f"Gender={'Fem' if is_feminine else 'Masc'}|Number={'Plur' if is_plural else 'Sing'}"
    return [
        (("el", "los", "la", "las")[2 * is_feminine + is_plural], "el", "DET", f"Definite=Def|{features}"),
        (noun + ending, noun, "NOUN", features),
        (adjective[:-1] + noun[-1] + ending, adjective, "ADJ", features),
    ]


def conllu(words: list[Word]) -> str:
    lines = []
    for number, (form, lemma, upos, features) in enumerate(words, 1):
        if form == "de" and words[number][0] == "el":
            lines.append(f"{number}-{number + 1}\tdel" + "\t_" * 8)
        lines.append(f"{number}\t{form}\t{lemma}\t{upos}\t_\t{features}\t_\t_\t_\t_")
    return "\n".join(lines) + "\n\n"


def main() -> None:
    chance, english, spanish = random.Random(1), [], []
    for _ in range(600):
        phrases = [(chance.choice(list(ADJECTIVES)), chance.choice(list(NOUNS)), chance.random() < 0.3) for _ in "ab"]
        own = [f"the {adjective} {noun}{'s' * is_plural}" for adjective, noun, is_plural in phrases]
        head, modifier = (noun_phrase(ADJECTIVES[a], NOUNS[n], is_plural) for a, n, is_plural in phrases)
        if chance.random() < 0.5:
            own[0], head = own[0].replace(f" {phrases[0][0]}", ""), head[:2]
        english.append(" of ".join(own) + ".\n")
        spanish.append(conllu([*head, ("de", "de", "ADP", "_"), *modifier, (".", ".", "PUNCT", "_")]))
    pairs = [f"{source}\t{target}\n" for source, target in (NOUNS | ADJECTIVES).items()]
    for name, lines in (("text.en", english), ("text.es.conllu", spanish), ("en-es.tsv", pairs)):
        Path(name).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

"""A toy English-Hebrew grammar, and the corpus beside it: python examples/english-hebrew/generate.py FOLDER [SEED]

It has clauses within clauses, and agreement in gender and number. Hebrew is spelled as usual, so `the`, `and` and
`that` are prefixes of the next word. The Hebrew was written by a language model.
"""

import random
import sys
from pathlib import Path

# An alternative is "English / Hebrew". A nonterminal stands for the same expansion on both sides, and a digit tells
# two of a kind apart. `M`, `F` and `PL` end the names of masculine, feminine and plural forms; `+` marks a prefix.
GRAMMAR = {
    "S": [
        "CLAUSE / CLAUSE",
        "REPORT that CLAUSE / REPORT ש+ CLAUSE",
        "REPORT that CLAUSE1 and CLAUSE2 / REPORT ש+ CLAUSE1 ו+ CLAUSE2",
        "that CLAUSE EFFECT OBJECT / זה ש+ CLAUSE EFFECT OBJECT",
    ],
    "REPORT": ["BELIEF / BELIEF", "BELIEF1 that BELIEF2 / BELIEF1 ש+ BELIEF2"],
    "BELIEF": ["NP_M SAY_M / NP_M SAY_M", "NP_F SAY_F / NP_F SAY_F", "NP_PL SAY_PL / NP_PL SAY_PL"],
    "CLAUSE": ["NP_M VP_M / NP_M VP_M", "NP_F VP_F / NP_F VP_F", "NP_PL VP_PL / NP_PL VP_PL"],
    "NP_M": ["NAME_M / NAME_M", "the N_M / ה+ N_M", "a N_M / N_M", "the ADJ_M N_M / ה+ N_M ה+ ADJ_M"],
    "NP_F": ["NAME_F / NAME_F", "the N_F / ה+ N_F", "a N_F / N_F", "the ADJ_F N_F / ה+ N_F ה+ ADJ_F"],
    "NP_PL": ["NAME_M and NAME_F / NAME_M ו+ NAME_F"],
    "OBJECT": ["NAME / את NAME", "the NOUN / את ה+ NOUN", "a NOUN / NOUN"],
    "VP_M": ["IV_M / IV_M", "TV_M OBJECT / TV_M OBJECT"],
    "VP_F": ["IV_F / IV_F", "TV_F OBJECT / TV_F OBJECT"],
    "VP_PL": ["IV_PL / IV_PL", "TV_PL OBJECT / TV_PL OBJECT"],
    "NAME": ["NAME_M / NAME_M", "NAME_F / NAME_F"],
    "NOUN": ["N_M / N_M", "N_F / N_F"],
    "NAME_M": ["David / דוד", "Moshe / משה", "Yossi / יוסי", "Avi / אבי"],
    "NAME_F": ["Ruth / רות", "Miriam / מרים", "Tamar / תמר", "Noa / נועה"],
    "N_M": ["lion / אריה", "fox / שועל", "camel / גמל", "donkey / חמור", "wolf / זאב"],
    "N_F": ["sheep / כבשה", "hen / תרנגולת", "dove / יונה", "frog / צפרדע", "bee / דבורה"],
    "ADJ_M": ["big / גדול", "hungry / רעב"],
    "ADJ_F": ["big / גדולה", "hungry / רעבה"],
    "SAY_M": ["says / אומר", "knows / יודע", "remembers / זוכר"],
    "SAY_F": ["says / אומרת", "knows / יודעת", "remembers / זוכרת"],
    "SAY_PL": ["say / אומרים", "know / יודעים", "remember / זוכרים"],
    "IV_M": ["dances / רוקד", "eats / אוכל", "sits / יושב"],
    "IV_F": ["dances / רוקדת", "eats / אוכלת", "sits / יושבת"],
    "IV_PL": ["dance / רוקדים", "eat / אוכלים", "sit / יושבים"],
    "TV_M": ["bites / נושך", "hears / שומע", "pushes / דוחף"],
    "TV_F": ["bites / נושכת", "hears / שומעת", "pushes / דוחפת"],
    "TV_PL": ["bite / נושכים", "hear / שומעים", "push / דוחפים"],
    "EFFECT": ["surprises / מפתיע", "angers / מרגיז", "amuses / מצחיק", "saddens / מעציב"],
}


def expand(symbol: str, rng: random.Random) -> tuple[str, str]:
    english, hebrew = (side.split() for side in rng.choice(GRAMMAR[symbol]).split("/"))
    parts = {name: expand(name.rstrip("12"), rng) for name in english if name.rstrip("12") in GRAMMAR}
    return (
        " ".join(parts[name][0] if name in parts else name for name in english),
        " ".join(parts[name][1] if name in parts else name for name in hebrew).replace("+ ", ""),
    )


def corpus(seed: int = 0, size: int = 100) -> dict[str, list[tuple[str, str]]]:
    """`size` training pairs, and as many test pairs. No sentence occurs twice."""
    rng, pairs = random.Random(seed), {}
    while len(pairs) < 2 * size:
        pairs.update([expand("S", rng)])
    return {"train": list(pairs.items())[:size], "test": list(pairs.items())[size:]}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for part, pairs in corpus(*map(int, sys.argv[2:])).items():
        for language, lines in zip(("en", "he"), zip(*pairs, strict=True), strict=True):
            (folder / f"{part}.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8")

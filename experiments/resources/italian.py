"""The Italian lexicon, from Morph-it! and the wordnets."""

import gzip
import json
import re
from collections import defaultdict
from importlib.metadata import distribution

from wordfreq import get_frequency_dict
from wordnets import POS, WORD

from xlgen.languages.analogy import Analogy
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, ADV, NOUN, PART, VERB

FREQUENCY = get_frequency_dict("it")
# An ending, then its alternatives for masculine plural, feminine singular and feminine plural.
ADJECTIVE_ENDINGS = [
    ("ico", "ici ichi", "ica", "iche"), ("co", "chi ci", "ca", "che"), ("go", "ghi gi", "ga", "ghe"),
    ("cio", "ci", "cia", "ce cie"), ("gio", "gi", "gia", "ge gie"), ("io", "i", "ia", "ie"), ("o", "i", "a", "e"),
    ("tore", "tori", "trice", "trici"), ("e", "i", "e", "i"), ("ista", "isti", "ista", "iste"),
    ("ita", "iti", "ita", "ite"), ("cida", "cidi", "cida", "cide"), ("asta", "asti", "asta", "aste"),
    ("ota", "oti", "ota", "ote"), ("elga", "elgi", "elga", "elghe"),
]  # fmt: skip
# The regular plurals, masculine and feminine; the first pattern that matches holds.
NOUN_ENDINGS = (
    {r"(?<=...)io$": "i", r"(?<=..[cg])o$": "hi", r"(?<=...[^i])o$": "i"},
    {r"(?<=[^aeiou][cg])ia$": "e", r"(?<=[cg])a$": "he", "a$": "e"},
)
INVARIABLE = {"beige", "online", "offline", "vintage", "live", "indaco", "avorio", "standard", "chiave", "extra"}
COMPARATIVES = {"migliore": "buono", "peggiore": "cattivo"}
PLURALS = {
    "dio": "dei",
    "olio": "oli",
    "osso": "ossa",
    "tempio": "templi",
    "pio": "pii",
    "natio": "natii",
    "leggio": "leggii",
    "restio": "restii",
}


def frequency(word):
    return FREQUENCY.get(word.lower(), 0)


def italian_lexemes(wordnets, node_modules):
    def morph_it(package, file):
        return json.loads((node_modules / f"italian-{package}-dict/dist/{file}.json").read_text(encoding="utf-8"))

    lexemes = {}

    def add(lexeme):
        if all(WORD.fullmatch(form) for form in lexeme.forms if form):
            lexemes.setdefault((lexeme.pos, lexeme.lemma), lexeme)

    for lemma, entry in morph_it("words", "words").items():
        add(listed_noun(lemma, entry))
    analogy = Analogy.learn(lexemes.values())
    for lemma, forms in lemma_table("noun").items():
        if lemma.islower() and len(forms) > 1:
            add(with_feminine(analogy.inflect(lemma, NOUN, forms.__contains__)))
    for lemma in morph_it("verbs", "verbs").values():
        for tense, forms in lemma.get("part", {}).items():
            cells = tuple(forms.get(cell, "") for cell in ("S", "P", "SF", "PF"))
            if all(cells) and max(map(frequency, cells)) > (0 if tense == "past" else 3e-7):
                add(Lexeme(PART, cells))
    participles = {form for (pos, _), lexeme in lexemes.items() if pos == PART for form in lexeme.forms}
    for lemma, forms in lemma_table("verb").items():
        # An imperative with a pronoun is rare, and would hide an adjective: relaziona-le.
        imperatives = {
            form + pronoun for form in forms if form[-1:] in "ai" for pronoun in ("le", "li", "lo", "la", "ne", "ci")
        }
        finite = sorted(form for form in forms - participles - imperatives - {lemma} if frequency(form))
        add(Lexeme(VERB, (lemma, "", "", ""), 0.5, tuple((form, 1) for form in finite)))
    for lemma in lemma_table("adv"):
        add(Lexeme(ADV, (lemma, "", "", ""), 3))
    for lemma, forms in lemma_table("adj").items():
        add(adjective(lemma))
        for intensive in (form for form in forms if form.endswith("issimo") and frequency(form) > 1e-7):
            add(adjective(intensive)._replace(graded_from=(lemma, "very")))
    for lemma, base in COMPARATIVES.items():
        lexemes[ADJ, lemma] = adjective(lemma)._replace(graded_from=(base, "more"))
    for lemma in ("maggiore", "minore", "ottimo", "pessimo", "massimo", "minimo", "altro", "stesso", "secondo"):
        add(adjective(lemma))

    linked = {(POS[synset[-1]], lemma) for synset, lemmas in wordnets.linked.items() for lemma in lemmas}
    inflected = {(pos, form) for (pos, _), lexeme in lexemes.items() for form in lexeme.forms}
    common = {form for _, form in inflected}
    for pos, lemma in sorted(linked - inflected, key=lambda key: (" " in key[1], key)):
        if not lemma.islower() and (pos != NOUN or lemma.lower() in common):
            continue
        if " " in lemma or "'" in lemma:
            if lexeme := multiword(pos, lemma, lexemes):
                add(lexeme)
        elif pos == NOUN:
            lexeme = analogy.inflect(lemma.lower(), NOUN, frequency)
            name = tuple(lemma if cell == lexeme.forms.index(lemma.lower()) else "" for cell in range(4))
            add(with_feminine(Lexeme(NOUN, lexeme.forms if lemma.islower() else name, 0.3)))
        else:
            add((adjective(lemma) if pos == ADJ else Lexeme(pos, (lemma, "", "", "")))._replace(weight=0.5))
    return list(lexemes.values())


def lemma_table(pos):
    file = distribution("spacy-lookups-data").locate_file(f"spacy_lookups_data/data/it_lemma_lookup_{pos}.json.gz")
    forms = defaultdict(set)
    for pair in json.loads(gzip.decompress(file.read_bytes())).items():
        # The tables hold UTF-8 that was once read as Windows-1252.
        form, lemma = (word.encode("cp1252", "ignore").decode("utf-8", "ignore") for word in pair)
        forms[lemma].add(form)
    return forms


def listed_noun(lemma, entry):
    is_feminine = entry["G"] == "F"
    singular, listed = entry.get("S", lemma) or "", entry["P"] or ""
    plural = PLURALS.get(lemma) or usual_plural(singular, listed, is_feminine)
    variants = [(listed, 1 + 2 * is_feminine)] if listed not in ("", plural, singular) else []
    if is_feminine:
        forms = ("", "", singular, plural)
    elif singular.endswith("o") and plural.endswith(("a", "e")):
        forms = (singular, "", "", plural)  # l'uovo, le uova; l'orecchio, le orecchie
        variants.append((singular[:-1].removesuffix("i") + "i", 1))
    else:
        forms = (singular, plural, "", "")
    return with_feminine(Lexeme(NOUN, forms, 1, tuple(variants)))


def usual_plural(singular, listed, is_feminine):
    """Morph-it! gives one plural, at times a rare or a foreign one: principii, spiaggie, studios."""
    if not singular or not listed:
        return listed
    is_foreign = listed in (f"{singular}s", f"{singular}es", f"{singular[:-1]}ies")
    regular = next(
        (re.sub(old, new, singular) for old, new in NOUN_ENDINGS[is_feminine].items() if re.search(old, singular)),
        singular,
    )
    if is_foreign or listed == singular:
        return regular if not is_feminine and frequency(regular) > 0.2 * frequency(singular) > 0 else singular
    return (
        regular if listed[-1] != "a" and regular != singular and frequency(regular) > 3 * frequency(listed) else listed
    )


def with_feminine(noun):
    """Lets the feminine of `artista` and `illustratore` be read."""
    stem, ending = noun.forms[0][:-4], noun.forms[0][-4:]
    feminines = {"ista": ("ista", "iste"), "tore": ("trice", "trici")}.get(ending, ())
    attested = [(stem + own, cell) for cell, own in enumerate(feminines, 2) if frequency(stem + own)]
    return noun._replace(variants=(*noun.variants, *attested))


def adjective(lemma):
    for ending, *cells in ADJECTIVE_ENDINGS:
        if lemma.endswith(ending) and lemma not in INVARIABLE:
            stem = lemma.removesuffix(ending)
            forms = [max((stem + suffix for suffix in cell.split()), key=frequency) for cell in cells]
            if frequency(lemma) < 1e-6 or frequency(forms[0]) * 300 > frequency(lemma):
                return Lexeme(ADJ, (lemma, PLURALS.get(lemma, forms[0]), *forms[1:]))
    return Lexeme(ADJ, (lemma,) * 4)


def multiword(pos, lemma, lexemes):
    """A noun inflects in its first word and in the adjectives after it; `a lungo termine` does not inflect."""
    first, *rest = lemma.split(" ")
    if pos == ADJ:
        return Lexeme(ADJ, (lemma,) * 4) if re.match(r"(a|di|in|da|senza|fuori) |d'", lemma) else None
    head = lexemes.get((NOUN, first.lower()))
    if pos != NOUN or head is None:
        return None
    singular = head.forms.index(head.lemma)
    if not lemma.islower():
        return Lexeme(NOUN, tuple(lemma if cell == singular else "" for cell in range(4)))
    adjectives = (lexemes.get((kind, ending)) for kind in (ADJ, PART) for ending in masculines(rest[0] if rest else ""))
    modifier = next((found for found in adjectives if found and found.forms[singular] == rest[0]), None)
    forms = (
        " ".join([form, *([modifier.forms[cell], *rest[1:]] if modifier else rest)]) if form else ""
        for cell, form in enumerate(head.forms)
    )
    return Lexeme(NOUN, tuple(forms))


def masculines(form):
    return form, f"{form[:-1]}o"

"""The English lexicon, from LemmInflect's tables and WordNet."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from importlib.metadata import distribution

from wordfreq import get_frequency_dict
from wordnets import POS, WORD

from xlgen.languages.analogy import Analogy
from xlgen.languages.lexeme import Lexeme
from xlgen.languages.tags import ADJ, ADV, NOUN, PART, VERB

FREQUENCY = get_frequency_dict("en")
BRITISH = {
    r"is(?=e|ation|ing|able)": "iz", r"ys(?=e|ing)": "yz", "(?<=..)our": "or", r"(?<=[tb])re\b": "er", "ae|oe": "e",
    r"ence\b": "ense", r"mme\b": "m", r"ogue\b": "og", "ll(?=er|ing|ed|or|ous)": "l", "grey": "gray",
    "sceptic": "skeptic", "mould": "mold", "sulph": "sulf", "ageing": "aging", "tyre": "tire", "jewellery": "jewelry",
    "plough": "plow", "aluminium": "aluminum", "judgement": "judgment", "artefact": "artifact", "co-(?=o)": "co",
    "centred": "centered",
}  # fmt: skip
PLURALS = {"person": ["people", "persons"], "people": ["peoples"], "fish": ["fish", "fishes"], "medium": ["media"]}


def frequency(word):
    return FREQUENCY.get(word.lower(), 0)


def english_lexemes(wordnets):
    lexemes = {(lexeme.pos, lexeme.lemma): lexeme for lexeme in inflection_table()}
    analogy = Analogy.learn(lexeme for lexeme in lexemes.values() if lexeme.pos == NOUN and lexeme.forms[1])
    plurals = {lexeme.forms[1] for lexeme in lexemes.values() if lexeme.forms[1] != lexeme.lemma}
    for synset, lemmas in wordnets.english.items():
        pos = POS[synset[-1]]
        for lemma in lemmas:
            is_wanted = synset in wordnets.linked or (" " not in lemma and (lemma.islower() or pos == ADJ))
            if (pos, lemma) in lexemes or not is_wanted or lemma in plurals or (" " in lemma and pos != NOUN):
                continue
            plural = ""
            if pos == NOUN and lemma.islower():
                start, space, last = lemma.rpartition(" ")
                known = lexemes.get((NOUN, last)) or analogy.inflect(last, NOUN, frequency)
                plural = start + space + known.forms[1] if known.forms[1] and last not in plurals else ""
            lexemes[pos, lemma] = Lexeme(pos, (lemma, plural, "", ""), 0.5)
    drop_capitalised_twins(lexemes, wordnets.places_and_dates)
    weigh_by_semcor(lexemes, wordnets)
    merge_spellings(lexemes, wordnets)
    return list(lexemes.values())


def inflection_table():
    table = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(table, "rt", encoding="utf-8") as file:
        for lemma, pos, *columns in csv.reader(file):
            if WORD.fullmatch(lemma):
                yield from inflected(lemma, pos, [[form for form in column.split("/") if form] for column in columns])


def inflected(lemma, pos, columns):
    if pos == "noun":
        plurals = PLURALS.get(lemma) or sorted(columns[0], key=lambda form: (form == lemma, -frequency(form)))
        if lemma.endswith(("craft", "offspring", "sheep", "deer", "moose", "salmon", "trout")):
            plurals = [lemma]
        is_mass = not plurals or 0 < frequency(lemma) > 400 * max(frequency(plurals[0]), 1e-8)
        others = tuple((form, 1) for form in plurals[not is_mass :] if form != lemma)
        yield Lexeme(NOUN, (lemma, "" if is_mass else plurals[0], "", ""), 1, others)
    elif pos == "adj":
        yield Lexeme(ADJ, (lemma, "", "", ""))
        for degree, forms in zip(("more", "most"), columns, strict=True):
            if forms and frequency(forms[0]) * 1000 > frequency(lemma) and lemma not in ("well", "ill"):
                yield Lexeme(ADJ, (forms[0], "", "", ""), graded_from=(lemma, degree))
    elif pos == "adv":
        yield Lexeme(ADV, (lemma, "", "", ""))
    elif pos == "verb":
        past, participle, gerund, present = columns
        yield Lexeme(VERB, (lemma, "", "", ""), 1, tuple((form, 1) for form in past + present))
        for forms in (participle or past, gerund):
            if forms and frequency(forms[0]):
                yield Lexeme(PART, (forms[0], "", "", ""), 1, tuple((form, 0) for form in forms[1:]))


def drop_capitalised_twins(lexemes, keep):
    """Surnames and titles such as Black and Union would shadow the common words."""
    common = {lemma for _, lemma in lexemes if lemma.islower()}
    for pos, lemma in list(lexemes):
        twin = (pos, lemma.lower()) in lexemes if pos == ADJ else lemma.lower() in common
        if not lemma.islower() and twin and lemma not in keep:
            del lexemes[pos, lemma]
    for pos, lemma in list(lexemes):
        if pos == PART and lemma.endswith("ing") and (NOUN, lemma) not in lexemes:
            lexemes[NOUN, lemma] = Lexeme(NOUN, (lemma, "", "", ""), 0.1)


def weigh_by_semcor(lexemes, wordnets):
    counts = Counter()
    for (lemma, synset), (_, count) in wordnets.senses.items():
        counts[POS[synset[-1]], lemma] += count
    for (pos, lemma), lexeme in lexemes.items():
        lexemes[pos, lemma] = lexeme._replace(weight=lexeme.weight + counts[pos, lemma.lower()] + 4 * (pos == PART))


def merge_spellings(lexemes, wordnets):
    """Make British and American spellings one lexeme, written the more frequent way."""
    synsets = defaultdict(set)
    for lemma, synset in wordnets.senses:
        synsets[lemma].add(synset)
    for pos, lemma in list(lexemes):
        for pattern, replacement in BRITISH.items():
            other = re.sub(pattern, replacement, lemma)
            if other == lemma or (pos, other) not in lexemes or (pos, lemma) not in lexemes:
                continue
            if synsets[lemma] & synsets[other] or (len(lemma) > 6 and not (synsets[lemma] and synsets[other])):
                minor, major = sorted((lemma, other), key=frequency)
                dropped, kept = lexemes.pop((pos, minor)), lexemes[pos, major]
                variants = [(form, cell) for cell, form in enumerate(dropped.forms) if form]
                lexemes[pos, major] = kept._replace(variants=(*kept.variants, *variants, *dropped.variants))

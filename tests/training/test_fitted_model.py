"""A small world in which each fitted part has something to learn that its starting weights get wrong.

The parallel text prefers one word for each noun, and the references another. The text puts adjectives after the noun,
and the references before it. A third of the references are reworded, so no answer matches them. Sports take `da` and
materials `di`, which only the term list shows, and only for some of them.
"""

import random
from itertools import product

import numpy as np
import pytest

import xlgen
from xlgen.evaluation.calibration import calibration_error


def coined(count, letters, seed):
    names = ["".join(parts) for parts in product(letters, "aeiu", letters, "aeiu", letters)]
    return random.Random(seed).sample(names, count)


ENGLISH, ITALIAN = iter(coined(200, "kwyhjx", 1)), iter(f"{stem}o" for stem in coined(200, "bdlmnrtv", 2))
NOUNS = {next(ENGLISH): (next(ITALIAN), next(ITALIAN)) for _ in range(40)}  # in the text, and in the references
ADJECTIVES, HEADS, SPORTS, MATERIALS = ({next(ENGLISH): next(ITALIAN) for _ in range(n)} for n in (8, 8, 18, 18))
LINKS = dict.fromkeys(SPORTS, "da") | dict.fromkeys(MATERIALS, "di")
LISTED, FITTED, UNSEEN = ([*list(SPORTS)[part], *list(MATERIALS)[part]] for part in np.s_[:10, 10:14, 14:])
CONFIG = """
dictionary = "seed.tsv"
references = "dev.tsv"
space = "count"
dimensions = 12
context_dimensions = 10
wordfreq = false
[source]
language = "en"
lexicon = "en.tsv"
parallel = "text.en"
[target]
language = "it"
lexicon = "it.tsv"
parallel = "text.it"
[[lists]]
files = "shop*.tsv"
field = "retail"
credit = "A made-up shop"
[[lists]]
files = "clinic.tsv"
field = "medicine"
"""


def compounds(modifiers):
    italian = SPORTS | MATERIALS
    return [(f"{m} {h}", f"{HEADS[h]} {LINKS[m]} {italian[m]}") for m in modifiers for h in HEADS]


def phrases(nouns):
    chance = random.Random(3)
    rows = [(f"{a} {n}", f"{ADJECTIVES[a]} {NOUNS[n][1]}") for n in nouns for a in ADJECTIVES]
    return [(source, f"{target} qui" if chance.random() < 1 / 3 else target) for source, target in rows]


def write(file, rows):
    file.write_text("".join("\t".join(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("world"), random.Random(1)
    single = HEADS | SPORTS | MATERIALS
    lines = []
    for _ in range(3000):
        adjective, noun, head = (chance.choice(list(words)) for words in (ADJECTIVES, NOUNS, HEADS))
        italian = [NOUNS[noun][chance.random() < 0.15], ADJECTIVES[adjective]]
        lines.append((f"the {adjective} {noun}", "il " + " ".join(italian[:: -1 if chance.random() < 0.2 else 1])))
        sport, material = chance.choice(list(SPORTS)), chance.choice(list(MATERIALS))
        lines.append((f"we do {sport} here", f"noi abbiamo {SPORTS[sport]} qui"))
        lines.append((f"it was {material} then", f"esso era {MATERIALS[material]} poi"))
        lines.append((f"the {head} of the {noun}", f"il {HEADS[head]} del {NOUNS[noun][0]}"))
    for side, code in enumerate(("en", "it")):
        write(folder / f"text.{code}", ([line[side]] for line in lines))
    italian_nouns = [*single.values(), *(word for words in NOUNS.values() for word in words)]
    write(folder / "en.tsv", [*(("NOUN", n, f"{n}s") for n in single | NOUNS), *(("ADJ", a) for a in ADJECTIVES)])
    adjectives = [("ADJ", *(word[:-1] + ending for ending in "oiae")) for word in ADJECTIVES.values()]
    write(folder / "it.tsv", [*(("NOUN", word, f"{word[:-1]}i") for word in italian_nouns), *adjectives])
    write(folder / "seed.tsv", [*(single | ADJECTIVES).items(), *((n, it) for n in NOUNS for it in NOUNS[n])])
    write(folder / "dev.tsv", phrases(list(NOUNS)[:28]) + compounds(FITTED))
    write(folder / "shop-1.tsv", compounds(LISTED))
    write(folder / "shop-2.tsv", compounds(LISTED[:3]))
    write(folder / "clinic.tsv", [(list(HEADS)[0], list(HEADS.values())[1]), (list(HEADS)[2], list(HEADS.values())[2])])
    (folder / "config.toml").write_text(CONFIG)
    return xlgen.train(folder / "config.toml", folder / "model")


def answers(model, rows, **options):
    results = xlgen.load(model, **options).translate_many([source for source, _ in rows], explain=True)
    return [(result.best, result.best.text == target) for result, (_, target) in zip(results, rows, strict=True)]


def test_the_word_scorer_learns_which_word_the_references_prefer(model):
    found = answers(model, [(noun, NOUNS[noun][1]) for noun in list(NOUNS)[28:]])
    assert np.mean([is_right for _, is_right in found]) >= 0.9


def test_the_link_scorer_learns_their_order(model):
    found = answers(model, phrases(list(NOUNS)[28:]))
    assert all(best.text.split()[0] in ADJECTIVES.values() for best, _ in found)
    assert np.mean([is_right for _, is_right in found]) == pytest.approx(2 / 3, abs=0.08)


def test_the_calibrator_learns_how_often_they_differ(model):
    found = answers(model, phrases(list(NOUNS)[28:]))
    confidences, right = np.array([(best.confidence, is_right) for best, is_right in found]).T
    assert calibration_error(confidences, right) < 0.12


def test_the_composition_links_an_unseen_word_as_it_does_its_likes(model):
    assert np.mean([is_right for _, is_right in answers(model, compounds(UNSEEN))]) >= 0.9


def test_a_listed_term_is_attested_and_agreeing_lists_add_up(model):
    twice, once = (answers(model, compounds([modifier]))[0][0] for modifier in (LISTED[0], LISTED[5]))
    assert (twice.origin, once.origin) == ("attested", "attested")
    assert "in 2 term lists (retail)" in twice.explanation
    assert "in 1 term list (retail)" in once.explanation
    assert answers(model, compounds(UNSEEN))[0][0].origin == "composed"


def test_a_listed_term_inflects(model):
    source, target = compounds(LISTED)[0]
    head, rest = target.split(" ", 1)
    assert xlgen.load(model).translate(f"{source}s").best.text == f"{head[:-1]}i {rest}"


def test_a_field_raises_its_own_sense(model):
    def share(field):
        found = xlgen.load(model, field=field).translate(list(HEADS)[0], top=5).translations
        return sum(one.probability for one in found if one.text == list(HEADS.values())[1])

    assert share("medicine") > 2 * share("retail")


def test_the_model_credits_and_weighs_each_list(model):
    about = xlgen.describe_model(model)
    assert "A made-up shop" in str(about)
    assert min(about.manifest["trust"]["shop-2"]) > max(about.manifest["trust"]["clinic"])

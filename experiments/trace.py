"""Print each step of one phrase's translation, as docs/method.md shows it."""

import sys

import numpy as np

from xlgen.languages.links import HAS_ARTICLE, IS_PLURAL, LINKS, PREPOSITION
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED, Direction
from xlgen.translate.best import BestMethod


def main(phrase="red rugby helmets", field="retail"):
    folder = ModelFolder(BUNDLED)
    direction = Direction(folder, folder.manifest, "en", "it")
    best = BestMethod(direction, field=field)
    forest, _ = best.parser.parse([phrase])
    scene = best.engine.describe(forest)
    for parse, (segmentation, shape) in enumerate(zip(forest.segmentations, forest.shapes, strict=True)):
        print(f"parse {np.exp(forest.log_probabilities[parse]):.2f}")
        words = segmentation.words
        for node, place in enumerate(shape.nodes, forest.firsts[parse]):
            head = words[shape.nodes[place.parent].word].text if place.parent >= 0 else "(root)"
            rows = np.flatnonzero(scene.candidates.nodes == node)
            rows = rows[np.argsort(-scene.word_scores[rows])[:4]]
            lemmas = (next(filter(None, direction.target.lexicon.forms(scene.candidates.entries[row]))) for row in rows)
            print(" ", words[place.word].text, "of", head, ranked(lemmas, scene.word_scores[rows]))
            link_scores = scene.link_scores(node, np.arange(LINKS))
            links = np.argsort(-link_scores)[: 4 * (place.parent >= 0)]
            print("    links:", ranked((name_of(link, direction) for link in links), link_scores[links]))
    for found in best.translate([phrase], 3, explain=True)[0].translations:
        print(found.text, f"share {found.probability:.2f}, confidence {found.confidence:.2f}", found.explanation)


def ranked(names, log_probabilities):
    return ", ".join(f"{name} {np.exp(score):.2f}" for name, score in zip(names, log_probabilities, strict=True))


def name_of(link, direction):
    if PREPOSITION[link] < 0:
        return ("adjective before", "adjective after", "root", "root", "bare noun", "bare plural")[link]
    preposition = direction.target.grammar.prepositions[PREPOSITION[link]]
    return preposition + " + article" * int(HAS_ARTICLE[link]) + " + plural" * int(IS_PLURAL[link])


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The default paraphraser: rank lemmas for each slot on all the evidence, combine them, and inflect."""

from itertools import product

import numpy as np

from xlgen.languages.links import PREPOSITION, ROOT
from xlgen.languages.tags import ADJ, NOUN
from xlgen.paraphrase.evidence import ADJECTIVE_LINKS, Evidence, Slot
from xlgen.paraphrase.relatives import share_stem
from xlgen.paraphrase.results import Paraphrase, Structure
from xlgen.paraphrase.source import Source, SourceReader, Term
from xlgen.paraphrase.weights import LEAST_CONFIDENCE, WORDING, Weights
from xlgen.translate.render import Renderer
from xlgen.translate.shapes import Node, Shape
from xlgen.translate.words import Refusal

_PAIRED_WORDS = 40
_OBJECTS = 8


class BestParaphraser:
    def __init__(self, evidence: Evidence, reader: SourceReader, weights: Weights) -> None:
        self.evidence, self._reader, self._weights = evidence, reader, weights
        self._renderer = Renderer(evidence.language)

    def least_confidence(self, source: Source) -> float:
        return self._weights[LEAST_CONFIDENCE]["phrase" if source.adjective else "noun"]

    def paraphrase(self, source: Source, structure: Structure, top: int) -> list[Paraphrase]:
        if source.adjective and structure == "NPN":
            found = self._prepositional(source, source.adjective, top)
        else:
            found = self._nouns(source, source.adjective, top) if source.adjective else self._phrases(source, top)
        distinct: dict[str, Paraphrase] = {}
        for paraphrase in sorted(found, key=lambda paraphrase: -paraphrase.confidence):
            distinct.setdefault(paraphrase.text, paraphrase)
        return list(distinct.values())[:top]

    def ranked(self, name: str, slot: Slot) -> tuple[np.ndarray, np.ndarray]:
        """The slot's entries and their probabilities, best first. What they leave of 1 is that none is right."""
        weights = self._weights[name]
        scores = np.full(len(slot.entries), weights["bias"])
        for feature, values in slot.features.items():
            scores += weights.get(feature, 0) * values
        order = np.argsort(-scores)
        odds = np.exp(scores[order].clip(-60, 60))
        return slot.entries[order], odds / (1 + odds.sum())

    def pairs(self, source: Source) -> Slot:
        """The likeliest adjectives with the likeliest heads, but for the likes of `religious religion`."""
        evidence, shortlists = self.evidence, []
        for name, slot in (("adjective", evidence.adjective(source)), ("head", evidence.head(source))):
            entries, probabilities = (column[:_PAIRED_WORDS].tolist() for column in self.ranked(name, slot))
            shortlists.append(list(zip(entries, map(evidence.lemma, entries), probabilities, strict=True)))
        kept = [(a, n) for a, n in product(*shortlists) if not share_stem(a[1], n[1])]
        pairs = np.array([(a[0], n[0]) for a, n in kept], np.intp).reshape(-1, 2)
        logs = np.log([(a[2], n[2]) for a, n in kept]).reshape(-1, 2)
        return Slot(
            pairs,
            evidence.pair(source, *pairs.T) | {"adjective probability": logs[:, 0], "head probability": logs[:, 1]},
        )

    def modifiers(self, source: Source, adjective: Term) -> list[tuple[float, int, int]]:
        """The probability, the preposition and the object of each likely prepositional phrase, best first."""
        derivation, found = self._reader.derive(adjective.form), []
        objects, probabilities = self.ranked("object", self.evidence.object(source, adjective, derivation))
        for object, probability in zip(objects[:_OBJECTS].tolist(), probabilities.tolist(), strict=False):
            numbers, shares = self.ranked(
                "preposition", self.evidence.preposition(source.noun.entry, object, derivation)
            )
            found += [
                (probability * share, n, object) for n, share in zip(numbers.tolist(), shares.tolist(), strict=True)
            ]
        return sorted(found, reverse=True)

    def _nouns(self, source: Source, adjective: Term, top: int) -> list[Paraphrase]:
        self._check_known(source.noun)
        entries, probabilities = self.ranked("noun", self.evidence.noun(source, adjective))
        return [
            self._write(source, "N", (entries[at],), probabilities[at], probabilities.sum())
            for at in range(len(entries))[: 2 * top]
        ]

    def _phrases(self, source: Source, top: int) -> list[Paraphrase]:
        self._check_known(source.noun)
        pairs, probabilities = self.ranked("pair", self.pairs(source))
        return [
            self._write(source, "AN", (head, adjective), probability, probabilities.sum(), ADJECTIVE_LINKS)
            for (adjective, head), probability in zip(pairs[: 2 * top].tolist(), probabilities, strict=False)
        ]

    def _prepositional(self, source: Source, adjective: Term, top: int) -> list[Paraphrase]:
        modifiers, found = self.modifiers(source, adjective), []
        total = sum(probability for probability, *_ in modifiers)
        for probability, number, object in modifiers[: 2 * top]:
            links = np.flatnonzero(number == PREPOSITION)
            found.append(self._write(source, "NPN", (source.noun.entry, object), probability, total, links))
        return found

    def _write(
        self,
        source: Source,
        structure: Structure,
        entries: tuple[int, ...],
        probability: float,
        total: float,
        options: np.ndarray | None = None,
    ) -> Paraphrase:
        """`entries` are a head and any modifier, which takes its usual one of the links in `options`."""
        nodes, links, confidence = [Node(0)], [ROOT + source.is_plural], float(probability)
        if options is not None:
            nodes.append(Node(1, pos=ADJ if structure == "AN" else NOUN, parent=0))
            support = self.evidence.link_support(entries[0], entries[1], options)
            links.append(int(options[support.argmax()]))
            if structure == "NPN" and WORDING in self._weights:
                confidence *= float(support.max() / (support.sum() + self._weights[WORDING]["doubt"]))
        forms = [self._renderer.forms(entry) for entry in entries]
        rendered = self._renderer.render((), Shape(nodes), entries, forms, tuple(links))
        text, adjective, noun = rendered.text, rendered.adjective, rendered.noun
        found = Paraphrase(
            text, adjective, noun, round(confidence, 4), float(probability / total), (), structure=structure
        )
        if structure == "NPN":
            found.preposition = self.evidence.language.grammar.prepositions[PREPOSITION[links[1]]]
            found.object = max((form for form in forms[1] if text.endswith(form)), key=len)
        return found

    def _check_known(self, term: Term) -> None:
        has_vector = self.evidence.language.vectors(np.array([term.entry])).any()
        if not has_vector and not self.evidence.relatives.by_translation(term.entry).values.any():
            raise Refusal("unknown-word", f"{term.form!r} is too rare for the model to know what it means")

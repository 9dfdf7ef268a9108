"""Which words and terms the lists attest as translations, and how far each list can be trusted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from xlgen.languages.tags import NOUN, PROPN, VERB
from xlgen.languages.word_list import zipf
from xlgen.training.lists.mining import mine_terms
from xlgen.training.lists.rows import DICTIONARY, LABELLED, MEMORY, Rows
from xlgen.training.lists.tagged import TaggedRows
from xlgen.training.resources import Resources

_TERM = re.compile(r"\w*[^\W\d_][\w'/&-]*( [\w'/&-]+)*")
_GLOSS = re.compile(r" \([^()]*\)$")
_MOST_WORDS, _MOST_WORDS_ON_ONE_SIDE = 7, 4
_USUAL_TRUST, _PRIOR_ROWS = 0.35, 40
_TERM_LIST_MERIT = 0.15
_COGNATE_SIMILARITY, _LEAST_MINED_SHARE = 0.7, 0.1


class Attestation(NamedTuple):
    """`witness` numbers a file's whole rows, or else the terms that were mined from them."""

    texts: tuple[str, str]
    pos: int | None
    kind: str
    row: int
    witness: int

    @property
    def is_mined(self) -> bool:
        return self.witness % 2 == 1

    @property
    def key(self) -> tuple[str, str]:
        return self.texts[0].lower(), self.texts[1].lower()


@dataclass
class Attestations:
    """The `chosen` deserve entries of their own; any other counts only if both its sides have one anyway."""

    found: list[Attestation]
    trust: np.ndarray  # (source side, witnesses)
    chosen: list[Attestation]


def attest(rows: Rows, tagged: TaggedRows, languages: Sequence[Resources], most_pairs: int) -> Attestations:
    found = list(_whole_rows(rows, tagged, languages))
    found += _mined(rows, tagged, languages)
    trust = np.array([measure_trust(found, side, 2 * len(rows.files)) for side in (0, 1)])
    return Attestations(found, trust, _choose(found, trust.mean(axis=0).tolist(), rows, languages)[:most_pairs])


def measure_trust(found: Sequence[Attestation], side: int, witnesses: int) -> np.ndarray:
    """For each witness, the probability that another list, asked for the same source, gives the same translation."""
    wordings: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))  # by source, then witness
    for attestation in found:
        key = attestation.key
        wordings[key[side]][attestation.witness].add(key[1 - side])
    agreed, asked = [_USUAL_TRUST * _PRIOR_ROWS] * witnesses, [_PRIOR_ROWS] * witnesses
    for by_witness in wordings.values():
        if len(by_witness) == 1:
            continue
        shares: dict[str, float] = defaultdict(float)
        for targets in by_witness.values():
            for target in targets:
                shares[target] += 1 / len(targets)
        for witness, targets in by_witness.items():
            agreed[witness] += sum(shares[target] - 1 / len(targets) for target in targets) / (len(by_witness) - 1)
            asked[witness] += len(targets)
    return np.divide(agreed, asked)


def _whole_rows(rows: Rows, tagged: TaggedRows, languages: Sequence[Resources]) -> Iterator[Attestation]:
    is_nominal = (tagged.sides[0].is_nominal & tagged.sides[1].is_nominal).tolist()
    markers = [language.grammar.markers for language in languages]
    for number, row in enumerate(rows.rows):
        kind, texts = rows.files[row.file].kind, row.texts
        if kind == DICTIONARY:
            texts = _headword(texts[0], row.pos, languages[0]), _headword(texts[1], row.pos, languages[1])
        sizes = [text.count(" ") + 1 for text in texts]
        if max(sizes) > _MOST_WORDS or min(sizes) > _MOST_WORDS_ON_ONE_SIDE or not all(map(_TERM.fullmatch, texts)):
            continue
        pos = row.pos
        if kind == MEMORY and not is_nominal[number]:
            continue
        if max(sizes) > 1:
            is_open = any(text.rpartition(" ")[2] in found for text, found in zip(texts, markers, strict=True))
            if pos == VERB or is_open:
                continue
        if pos != PROPN or all(text[0].isupper() for text in texts):
            yield Attestation(texts, pos, kind, number, 2 * row.file)


def _mined(rows: Rows, tagged: TaggedRows, languages: Sequence[Resources]) -> Iterator[Attestation]:
    """A translator may add or drop a word anywhere. A term is what comes back: twice, and for a fair share of a word's
    uses. Words that are spelled alike need no such proof."""
    mined = [
        one
        for one in mine_terms(tagged, rows, ~rows.of_kind(DICTIONARY), languages)
        if all(map(_TERM.fullmatch, one.texts))
    ]
    repeats, uses = Counter(one.texts for one in mined), [Counter[str](), Counter[str]()]
    for counts, side in zip(uses, tagged.sides, strict=True):
        counts.update(dict(zip(side.corpus.text.spellings, side.corpus.text.counts.tolist(), strict=True)))
    for texts, pos, row in mined:
        most_uses = max(uses[0][texts[0]], uses[1][texts[1]])  # 0 for a term of several words
        is_usual = repeats[texts] >= max(2, _LEAST_MINED_SHARE * most_uses)
        if is_usual or Indel.normalized_similarity(*texts) >= _COGNATE_SIMILARITY:
            file = rows.rows[row].file
            yield Attestation(texts, pos, rows.files[file].kind, row, 2 * file + 1)


def _headword(text: str, pos: int | None, language: Resources) -> str:
    """`a bridge (structure)` is `bridge`."""
    text = _GLOSS.sub("", text)
    first, _, rest = text.partition(" ")
    marker = language.grammar.markers.get(first)
    return rest if rest and marker and pos in (NOUN, PROPN) and not marker.preposition else text


def _choose(
    found: Sequence[Attestation], trust: Sequence[float], rows: Rows, languages: Sequence[Resources]
) -> list[Attestation]:
    """One attestation of each pair that is worth its room, the worthiest first."""
    by_pair: dict[tuple[str, str], list[Attestation]] = defaultdict(list)
    for attestation in found:
        if attestation.pos != VERB:
            by_pair[attestation.key].append(attestation)

    def merit(attestations: list[Attestation]) -> float:
        first = attestations[0]
        weight = sum(trust[witness] for witness in {attestation.witness for attestation in attestations})
        if any(attestation.kind == LABELLED and not attestation.is_mined for attestation in attestations):
            return 1 + weight
        if all(attestation.kind == MEMORY for attestation in attestations):
            # One product's wording may be its own, or a command that looks like a noun phrase.
            return weight * (len({attestation.witness // 2 for attestation in attestations}) > 1)
        if any(attestation.kind != DICTIONARY for attestation in attestations):
            return weight + _TERM_LIST_MERIT
        # A dictionary's row may be a definition, or be of a word that nobody uses.
        uses = [
            min(zipf(language.frequencies.get(word, 0)) for word in text.split(" ")) if language.frequencies else 3
            for language, text in zip(languages, first.key, strict=True)
        ]
        has_field = any(rows.rows[attestation.row].field for attestation in attestations)
        spaces = sum(text.count(" ") for text in first.key)
        return weight + 0.12 * min(*uses, 3) + 0.25 * has_field - 0.1 * spaces - 0.25

    def most_telling(attestations: list[Attestation]) -> Attestation:
        return min(attestations, key=lambda one: (one.is_mined, one.kind != LABELLED, one.pos is None))

    merits = [(merit(attestations), most_telling(attestations)) for attestations in by_pair.values()]
    return [attestation for worth, attestation in sorted(merits, key=lambda pair: -pair[0]) if worth > 0]


def describe_trust(attestations: Attestations, rows: Rows) -> dict[str, list[float]]:
    """For the manifest: each file's trust in both directions."""
    sizes = Counter(attestation.witness for attestation in attestations.found)
    return {
        file.name: attestations.trust[:, 2 * number].round(2).tolist()
        for number, file in enumerate(rows.files)
        if sizes[2 * number]
    }

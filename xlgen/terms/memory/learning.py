"""From pairs of segments to a memory."""

from collections.abc import Sequence
from hashlib import sha256

from xlgen.constructions.learning import learn_constructions
from xlgen.model.phrases import Direction
from xlgen.terms.memory.aligning import Side, align
from xlgen.terms.memory.extraction import extract_terms
from xlgen.terms.memory.segments import segment_key
from xlgen.terms.memory.store import Memory, pack_segments, pack_terms
from xlgen.terms.vocabulary import Vocabulary

_LONGEST_KEPT = 3  # words; a longer segment that is its own translation was never translated


def learn_memory(pairs: Sequence[tuple[str, str]], direction: Direction) -> Memory:
    pairs = [(source, target) for source, target in pairs if source != target or source.count(" ") < _LONGEST_KEPT]
    languages = direction.source, direction.target
    texts = [source for source, _ in pairs], [target for _, target in pairs]
    source, target = (Side(side, Vocabulary(language)) for side, language in zip(texts, languages, strict=True))
    links = align(source, target, direction)
    arrays = pack_terms(extract_terms(source, target, links), direction.source.code)
    links = [[(second, first) for first, second in line] for line in links]
    arrays |= pack_terms(extract_terms(target, source, links), direction.target.code)
    arrays |= learn_constructions(pairs, direction)
    digest = sha256()
    for side, language in zip(texts, languages, strict=True):
        arrays |= pack_segments(side, (segment_key(text, language.code) for text in side), language.code)
        digest.update(arrays[f"{language.code}.segments.text"].data)
        digest.update(arrays[f"{language.code}.segments.starts"].data)
    return Memory(arrays, [language.code for language in languages], digest.hexdigest())

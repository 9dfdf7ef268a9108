"""cbow vectors for words and observed phrases, trained together by gensim (Dinu and Baroni 2014, section 4)."""

import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from xlgen.corpus.units import BREAK, DROPPED, Units
from xlgen.spaces.neighbours import unit
from xlgen.spaces.space import Observed, Space

_COPIES = 2
_ALWAYS_KEPT = 350  # occurrences of a word; sub-sampling more than this would starve a small corpus
_BLOCK = 1 << 20
_LONGEST_LINE = 5000  # gensim cuts a line at 10,000 words


@dataclass(frozen=True)
class CbowSettings:
    """`epochs` counts passes over the text, and is rounded up to an even number."""

    dimensions: int
    window: int
    negative: int
    sample: float
    epochs: int
    seed: int


class _Progress(CallbackAny2Vec):
    def __init__(self, advance: Callable[[int], object]) -> None:
        self._advance = advance

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._advance(_COPIES)


def train_cbow(units: Units, settings: CbowSettings, scratch: Path, advance: Callable[[int], object] = int) -> Space:
    sizes = [len(units.words), *(len(phrases.words) for phrases in units.phrases.values())]
    firsts = dict(zip(units.phrases, np.cumsum(sizes).tolist(), strict=False))
    names = np.array([*(f"{number:x} " for number in range(sum(sizes))), "\n"], object)  # BREAK picks the last
    counts = np.zeros(len(names), np.int64)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        file = Path(folder, "text")
        with file.open("w") as output:
            for stream in _streams(units, firsts):
                counts += np.bincount(stream % len(names), minlength=len(names))
                for start in range(0, len(stream), _BLOCK):
                    block = stream[start : start + _BLOCK]
                    output.write("".join(names[np.insert(block, np.arange(0, len(block), _LONGEST_LINE), BREAK)]))
        model = Word2Vec(
            vector_size=settings.dimensions,
            window=settings.window,
            negative=settings.negative,
            sample=max(settings.sample, _ALWAYS_KEPT / len(units.stream)),
            alpha=0.05,  # word2vec's own default for cbow
            min_count=1,
            workers=os.cpu_count() or 1,
            seed=settings.seed,
        )
        keys = [name.strip() for name in names[:-1]]
        model.build_vocab_from_freq(dict(zip(keys, counts[:-1].clip(1).tolist(), strict=True)))
        epochs, total = -(-settings.epochs // _COPIES), int(counts[:-1].sum())
        model.train(corpus_file=str(file), total_words=total, epochs=epochs, callbacks=[_Progress(advance)])
    vectors = unit(model.wv.vectors[[model.wv.key_to_index[key] for key in keys]])
    observed = {
        relation: Observed(phrases.words, vectors[firsts[relation] :][: len(phrases.words)])
        for relation, phrases in units.phrases.items()
    }
    return Space(units.words, units.counts, vectors[: len(units.words)], observed)


def _streams(units: Units, firsts: dict[str, int]) -> Iterator[np.ndarray]:
    """Copies of the text. A phrase is one token in one copy and separate words in the other, so both get trained."""
    for copy in range(_COPIES):
        stream, is_taken = units.stream.copy(), np.zeros(len(units.stream), np.bool_)
        for relation, phrases in units.phrases.items():
            # Phrases that share a noun fall into different copies.
            anchors = phrases.ends if relation == "PN" else phrases.starts + 1
            chosen = (anchors % _COPIES == copy) & ~is_taken[phrases.starts] & ~is_taken[phrases.ends]
            starts, ends = phrases.starts[chosen], phrases.ends[chosen]
            stream[starts + 1] = stream[ends] = DROPPED
            stream[starts] = firsts[relation] + phrases.ids[chosen]
            is_taken[starts] = is_taken[ends] = True
        yield stream[stream != DROPPED]

"""cbow vectors for words and observed phrases, trained together by gensim (Dinu and Baroni 2014, section 4)."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xlgen.corpus.units import BREAK, DROPPED, Units
from xlgen.formats.atomic import naming_full_disk
from xlgen.parallel.processes import usable_cores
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


def train_cbow(
    units: Units,
    settings: CbowSettings,
    scratch: Path,
    advance: Callable[[int], object] = int,
    timed: Callable[[float], object] = float,
) -> Space:
    """`advance` is told of the epochs done, and `timed` of the seconds that gensim's training took."""
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Progress(CallbackAny2Vec):
        def on_epoch_end(self, model: Word2Vec) -> None:
            advance(_COPIES)

    sizes = [len(units.words), *(len(phrases.words) for phrases in units.phrases.values())]
    firsts = dict(zip(units.phrases, np.cumsum(sizes).tolist(), strict=False))
    keys = [f"{number:x}" for number in range(sum(sizes))]
    with naming_full_disk(scratch), tempfile.TemporaryDirectory(dir=scratch) as folder:
        file = Path(folder, "text")
        counts = _write_text(_streams(units, firsts), keys, file)
        model = Word2Vec(
            vector_size=settings.dimensions,
            window=settings.window,
            negative=settings.negative,
            sample=max(settings.sample, _ALWAYS_KEPT / len(units.stream)),
            alpha=0.05,  # word2vec's own default for cbow
            min_count=1,
            workers=usable_cores(),
            seed=settings.seed,
        )
        model.build_vocab_from_freq(dict(zip(keys, counts.clip(1).tolist(), strict=True)))
        epochs, start = -(-settings.epochs // _COPIES), time.perf_counter()
        model.train(corpus_file=str(file), total_words=int(counts.sum()), epochs=epochs, callbacks=[Progress()])
        timed(time.perf_counter() - start)
    vectors = unit(model.wv.vectors[[model.wv.key_to_index[key] for key in keys]])
    observed = {
        relation: Observed(phrases.words, vectors[firsts[relation] :][: len(phrases.words)])
        for relation, phrases in units.phrases.items()
    }
    return Space(units.words, units.counts, vectors[: len(units.words)], observed)


def _write_text(streams: Iterable[np.ndarray], keys: list[str], file: Path) -> np.ndarray:
    """Write each unit as its key, and count the units."""
    names = np.array([*(f"{key} " for key in keys), "\n"], np.bytes_)  # BREAK picks the last
    counts = np.zeros(len(keys), np.int64)
    with file.open("wb") as output:
        for stream in streams:
            for start in range(0, len(stream), _BLOCK):
                block = stream[start : start + _BLOCK]
                block = block[block != DROPPED]
                counts += np.bincount(block - BREAK, minlength=len(names))[1:]
                padded = names.take(np.insert(block, np.arange(0, len(block), _LONGEST_LINE), BREAK)).view(np.uint8)
                output.write(padded[padded != 0].data)
    return counts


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
        yield stream

"""Decoding sentences beside Thot, after both have learnt Turkish to English from ATIS."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from inputs import write_lines
from measuring import Setup, Unavailable
from rows import Figure, Row

import xlgen
from xlgen.formats.text import read_lines

_LANGUAGES = "tr", "en"
_THOT = Path(__file__).resolve().parents[1] / "sentences_thot.py"
_UNIT = "a processor second"


def decoding(setup: Setup) -> Iterator[Row]:
    from sacrebleu import corpus_bleu

    for file in setup.data("sentences/atis").iterdir():
        lines = list(read_lines(file))
        write_lines(setup.folder / file.name, lines[: max(setup.scaled(len(lines)), 30)])
    references = list(read_lines(setup.folder / f"test.{_LANGUAGES[1]}"))

    def figure(name: str, translations: list[str], cpu_seconds: float, megabytes: float) -> Figure:
        bleu = corpus_bleu(translations, [references], tokenize="none", force=True).score
        return Figure(f"{name} (BLEU {bleu:.1f})", len(references) / cpu_seconds, megabytes)

    (translations, cpu_seconds), cost = setup.call(decode_with_xlgen, env={"OMP_NUM_THREADS": "1"})
    own = figure(f"Decoding {len(references)} sentences", translations, cpu_seconds, cost.megabytes)
    if setup.thot_python is None:
        yield Row(own, _UNIT)
        raise Unavailable("Thot needs --thot-python.")
    cost = setup.run(Path(setup.thot_python).absolute(), _THOT, setup.folder, *_LANGUAGES)
    peer = json.loads(cost.output.splitlines()[-1])
    yield Row(own, _UNIT, figure("Thot", peer["translations"], peer["decoding"][0], cost.megabytes))


def decode_with_xlgen() -> tuple[list[str], float]:
    train, dev, test = (
        [list(read_lines(f"{part}.{code}")) for code in _LANGUAGES] for part in ("train", "dev", "test")
    )
    translator = xlgen.train_sentences(*train, dev)
    translator.translate(train[0][0])  # Compiles.
    start = time.process_time()
    return [result.best.text for result in translator.translate_many(test[0])], time.process_time() - start

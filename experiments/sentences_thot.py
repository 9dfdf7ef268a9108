"""The peer of the sentence benchmark: train Thot, translate a test file, and print the results as JSON.

It imports nothing from xlgen, so it can run in an environment of its own: pip install 'sil-machine[thot]' sacrebleu
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import sacrebleu
from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

WORD_PENALTIES = (-2, -3, -4, -5)
DEV_SENTENCES = 200


class FixedWeights:
    """Takes the place of Thot's simplex tuner, whose weights do much worse than these."""

    def __init__(self, word_penalty: float) -> None:
        self.weights = [word_penalty, 1, 1, 0, 1, 1, 1, 0]  # The fourth is the jump weight.

    def tune(self, parameters: ThotSmtParameters, *_: object) -> ThotSmtParameters:
        parameters.model_weights = self.weights
        return parameters


def translate(parameters: ThotSmtParameters, word_penalty: float, lines: list[str]) -> tuple[list[str], list[float]]:
    """The translations, and the seconds of CPU and of the wall clock that they took once the model was loaded."""
    with ThotSmtModel("hmm", FixedWeights(word_penalty).tune(parameters)) as model:
        # The bare decoder: the wrapper also aligns each result, which is no part of translating.
        decoder = model._get_decoder()
        cpu, wall = time.process_time(), time.perf_counter()
        translations = [" ".join(decoder.translate(line).target) for line in lines]
        return translations, [time.process_time() - cpu, time.perf_counter() - wall]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train, dev and test files for each language")
    parser.add_argument("languages", nargs=2)
    arguments = parser.parse_args()
    train, dev, test = (
        [arguments.folder / f"{part}.{code}" for code in arguments.languages] for part in ("train", "dev", "test")
    )
    sources, references, lines = (file.read_text(encoding="utf-8").splitlines() for file in (*dev, test[0]))
    with tempfile.TemporaryDirectory() as folder:
        parameters = ThotSmtParameters(f"{folder}/tm/src_trg", f"{folder}/lm/trg.lm", model_non_monotonicity=5)
        cpu, wall = time.process_time(), time.perf_counter()
        corpus = TextFileTextCorpus(train[0]).align_rows(TextFileTextCorpus(train[1]))
        with ThotSmtModelTrainer("hmm", corpus, parameters) as trainer:
            trainer._model_weight_tuner = FixedWeights(WORD_PENALTIES[0])
            trainer.train()
            trainer.save()
        training = [time.process_time() - cpu, time.perf_counter() - wall]

        def dev_bleu(word_penalty: float) -> float:
            found, _ = translate(trainer.parameters, word_penalty, sources[:DEV_SENTENCES])
            return sacrebleu.corpus_bleu(found, [references[:DEV_SENTENCES]], tokenize="none", force=True).score

        best = max(WORD_PENALTIES, key=dev_bleu)
        translations, decoding = translate(trainer.parameters, best, lines)
    print(json.dumps({"translations": translations, "word_penalty": best, "training": training, "decoding": decoding}))


if __name__ == "__main__":
    main()

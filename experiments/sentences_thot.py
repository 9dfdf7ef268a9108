"""The peer of the sentence benchmark: train Thot, translate a test file, and print the results as JSON.

It imports nothing from xlgen, so it can run in an environment of its own: pip install 'sil-machine[thot]'
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

# The best settings found for each corpus, by its source language: the non-monotonicity, and the model weights, of
# which the first is the word penalty and the fourth the jump weight.
SETTINGS = {
    "tr": (10, [-3, 1, 0, 0, 1, 1, 1, 0]),  # atis
    "es": (5, [-2, 1, 1, 0, 1, 1, 1, 0]),  # eutrans
}


class FixedWeights:
    """Takes the place of Thot's simplex tuner, whose weights do much worse than these."""

    def __init__(self, weights: list[int]) -> None:
        self.weights = weights

    def tune(self, parameters: ThotSmtParameters, *_: object) -> ThotSmtParameters:
        parameters.model_weights = self.weights
        return parameters


def translate(parameters: ThotSmtParameters, lines: list[str]) -> tuple[list[str], list[float]]:
    """The translations, and the seconds of CPU and of the wall clock that they took once the model was loaded."""
    with ThotSmtModel("hmm", parameters) as model:
        # The bare decoder: the wrapper also aligns each result, which is no part of translating.
        decoder = model._get_decoder()
        cpu, wall = time.process_time(), time.perf_counter()
        translations = [" ".join(decoder.translate(line).target) for line in lines]
        return translations, [time.process_time() - cpu, time.perf_counter() - wall]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train and test files for each language")
    parser.add_argument("source", choices=SETTINGS)
    parser.add_argument("target")
    arguments = parser.parse_args()
    sources, targets = (arguments.folder / f"train.{code}" for code in (arguments.source, arguments.target))
    lines = (arguments.folder / f"test.{arguments.source}").read_text(encoding="utf-8").splitlines()
    non_monotonicity, weights = SETTINGS[arguments.source]
    with tempfile.TemporaryDirectory() as folder:
        files = f"{folder}/tm/src_trg", f"{folder}/lm/trg.lm"
        parameters = ThotSmtParameters(*files, model_non_monotonicity=non_monotonicity)
        tuner = FixedWeights(weights)
        cpu, wall = time.process_time(), time.perf_counter()
        corpus = TextFileTextCorpus(sources).align_rows(TextFileTextCorpus(targets))
        with ThotSmtModelTrainer("hmm", corpus, parameters) as trainer:
            trainer._model_weight_tuner = tuner
            trainer.train()
            trainer.save()
        training = [time.process_time() - cpu, time.perf_counter() - wall]
        translations, decoding = translate(tuner.tune(trainer.parameters), lines)
    print(json.dumps({"translations": translations, "training": training, "decoding": decoding}))


if __name__ == "__main__":
    main()

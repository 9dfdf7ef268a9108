"""Reading, aligning and searching two synthetic .vec files, beside gensim. Prints processor and wall-clock seconds."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

TABLE_HEAD = "| Job, start to finish | Processor s | Wall s | Peak MB |\n|---|---|---|---|"
SEARCH_WITH_GENSIM = """
import time, numpy as np
from gensim.models import KeyedVectors, TranslationMatrix
from xlgen.formats.vectors import read_vectors
spaces = [KeyedVectors(300), KeyedVectors(300)]
for space, name in zip(spaces, ["a.vec", "b.vec"]):
    space.add_vectors(*read_vectors(name))
matrix = TranslationMatrix(*spaces, word_pairs=[line.split() for line in open("seed.tsv")])
start = time.process_time()
matrix.translate(spaces[0].index_to_key[5000:7000], topn=10)
print(f"gensim's TranslationMatrix: {2000 / (time.process_time() - start):.0f} words a processor second")
"""
SEARCH_WITH_XLGEN = """
import time, xlgen
translator, words = xlgen.load("model"), [f"a{n}" for n in range(5000, 15000)]
start = time.process_time()
list(translator.translate_many(words, top=10))
print(f"xlgen: {len(words) / (time.process_time() - start):.0f} words a processor second")
"""


def write_spaces(folder: Path, words: int) -> None:
    random = np.random.default_rng(0)
    meanings = random.standard_normal((words, 300), np.float32) / np.sqrt(np.arange(1, 301, dtype=np.float32))
    for name in "ab":
        noisy = meanings + 0.07 * random.standard_normal(meanings.shape, np.float32)
        matrix = noisy @ np.linalg.qr(random.standard_normal((300, 300), np.float32))[0]
        with (folder / f"{name}.vec").open("w") as file:
            file.write(f"{words} 300\n")
            file.writelines(f"{name}{n}{' %.4f' * 300 % tuple(row.tolist())}\n" for n, row in enumerate(matrix))
    for name, pairs in ("seed.tsv", 5000), ("25.tsv", 25):
        (folder / name).write_text("".join(f"a{n}\tb{n}\n" for n in range(pairs)))


def run(label: str, folder: str, *arguments: str) -> None:
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    seconds = f"{usage.ru_utime + usage.ru_stime:.1f} | {time.monotonic() - started:.1f}"
    print(f"| {label} | {seconds} | {usage.ru_maxrss // 1024} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000)
    words = parser.parse_args().words
    read = "from xlgen.formats.vectors import read_vectors; read_vectors('a.vec', {})"
    align = [
        "-m",
        "xlgen",
        "align",
        "a.vec",
        "b.vec",
        "--from",
        "aa",
        "--to",
        "bb",
        "--output",
        "model",
        "--dictionary",
    ]
    with tempfile.TemporaryDirectory() as folder:
        write_spaces(Path(folder), words)
        subprocess.run([sys.executable, "-c", read.format(1)], cwd=folder, check=True)  # Compiles the parser once.
        print(TABLE_HEAD)
        run(
            "gensim loads one file",
            folder,
            "-c",
            "import gensim; gensim.models.KeyedVectors.load_word2vec_format('a.vec')",
        )
        run("xlgen reads one file", folder, "-c", read.format(None))
        run("`xlgen align`, self-learning from 25 pairs", folder, *align, "25.tsv")
        run("`xlgen align`, 5,000 pairs", folder, *align, "seed.tsv")
        for search in SEARCH_WITH_GENSIM, SEARCH_WITH_XLGEN:
            subprocess.run([sys.executable, "-c", search], cwd=folder, check=True)


if __name__ == "__main__":
    main()

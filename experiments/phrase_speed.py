"""Time phrase translation beside FAISS doing only the paper's search. Needs `pip install faiss-cpu`, and Linux."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import typer

import xlgen
from xlgen.formats.model_folder import ModelFolder
from xlgen.formats.strings import StringTable
from xlgen.phrases.model import BUNDLED

COMMAND = str(Path(sys.executable).with_name("xlgen"))
FAISS = """
import time, faiss, numpy as np
random = np.random.default_rng(0)
index = faiss.IndexFlatIP(300)
index.add(random.standard_normal((20_000, 300), np.float32))
queries = random.standard_normal((20_000, 300), np.float32)
index.search(queries[:1000], 10)
start = time.perf_counter()
index.search(queries, 10)
print(len(queries) / 2 / (time.perf_counter() - start))
"""


def main(phrases: int = 100_000):
    peer = faiss_speed()
    with tempfile.TemporaryDirectory() as folder:
        costs = {}
        for label, code, pattern in (
            ("en AN", "en", "A N"),
            ("it AN", "it", "N A"),
            ("en ANN", "en", "A N N"),
            ("en NPAN", "en", "N of A N"),
        ):
            file = Path(folder, "phrases.txt")
            file.write_text("\n".join(draw(code, pattern, phrases)), encoding="utf-8")
            seconds, megabytes = run(COMMAND, "translate", "--from", code, "--input", file, "--format", "jsonl")
            costs[label] = seconds
            speed, slowdown = phrases / seconds, seconds / costs["en AN"]
            print(f"{label}: {speed:,.0f}/s, {speed / peer:.1f} x FAISS, {megabytes:.0f} MB, {slowdown:.1f} x en AN")
    pairs = [
        (run(sys.executable, "-c", "import numpy")[0], run(COMMAND, "translate", "black tie")[0]) for _ in range(21)
    ]
    numpy, cold = map(statistics.median, zip(*pairs, strict=True))
    print(f"cold start: {cold:.3f} s, {cold / numpy:.2f} x importing numpy ({numpy:.3f} s)")
    translator, times = xlgen.load(), []
    for phrase in draw("en", "A N", 2000):
        start = time.perf_counter()
        translator.translate(phrase)
        times.append(time.perf_counter() - start)
    print(f"warm call: median {1000 * statistics.median(times):.2f} ms")


def faiss_speed():
    """Phrases a second with FAISS's best kernel; one that the processor lacks crashes, and is passed over."""
    speeds = {}
    for kernel in ("", "Haswell", "Zen", "SkylakeX"):
        settings = {key: value for key, value in os.environ.items() if not key.startswith(("OPENBLAS", "OMP"))}
        settings |= {"OPENBLAS_CORETYPE": kernel} if kernel else {}
        done = subprocess.run([sys.executable, "-c", FAISS], env=settings, capture_output=True, text=True)
        if done.returncode == 0:
            speeds[kernel or "default"] = float(done.stdout)
    print("FAISS, phrases a second:", ", ".join(f"{kernel} {speed:,.0f}" for kernel, speed in speeds.items()))
    return max(speeds.values())


def draw(code, pattern, count):
    """Distinct phrases of words drawn evenly from the 5,000 commonest nouns and adjectives. Italian ones agree."""
    model, random = ModelFolder(BUNDLED), np.random.default_rng(0)
    words = {}
    for letter, pos in (("A", "ADJ"), ("N", "NOUN")):
        table, counts = StringTable(model, f"{code}.paper.{pos}"), model[f"{code}.paper.{pos}.counts"]
        words[letter] = [table[row] for row in np.argsort(counts, kind="stable")[-5000:] if table[row].isalpha()]
    found = {}
    while len(found) < count:
        columns = [random.choice(words.get(part, [part]), count).tolist() for part in pattern.split()]
        found |= {" ".join(row): None for row in zip(*columns, strict=True) if code == "en" or row[0][-1] == row[1][-1]}
    return list(found)[:count]


def run(*command):
    """Seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


if __name__ == "__main__":
    typer.run(main)

"""P@1 of `xlgen align` on the XLING English-Italian test words, beside plain Procrustes with CSLS."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import xlgen
from xlgen.alignment.csls import csls_top_k, hubness
from xlgen.alignment.maps import normalise, procrustes_maps
from xlgen.formats.dictionary import read_dictionary
from xlgen.formats.references import Reference
from xlgen.formats.vectors import Vectors, read_vectors, write_vectors

# Writing the target words in another script hides every shared spelling.
CIPHER = {code: code + 0x4E00 for code in range(0x21, 0x250)}


def procrustes(
    source: Vectors, target: Vectors, seeds: list[tuple[str, str]], test: dict[str, list[Reference]]
) -> float:
    """The baseline, with the exact hubness over as many frequent words as suits it best."""
    x, z = normalise(source.matrix), normalise(target.matrix)
    x_rows, z_rows = ({word: row for row, word in enumerate(side.words)} for side in (source, target))
    pairs = np.array([(x_rows[a], z_rows[b]) for a, b in seeds if a in x_rows and b in z_rows])
    x_map, z_map = procrustes_maps(x[pairs[:, 0]], z[pairs[:, 1]])
    x, z = x @ x_map, z @ z_map
    words, scores = [word for word in test if word in x_rows], []
    for frequent in 5000, 20_000:
        found = csls_top_k(x[[x_rows[word] for word in words]], z, 1, hubness(z, x[:frequent]))[0][:, 0]
        scores.append(sum(Reference(target.words[row]) in test[word] for word, row in zip(words, found, strict=True)))
    return max(scores) / len(test)


def references(pairs: list[tuple[str, str]]) -> dict[str, list[Reference]]:
    return {source: [Reference(b) for a, b in pairs if a == source] for source, _ in pairs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", nargs=2, type=Path, help="English and Italian, in lower case")
    parser.add_argument("--data-dir", type=Path, required=True)
    options = parser.parse_args()
    seeds, test = (read_dictionary(options.data_dir / f"words/xling.en-it.{part}.tsv") for part in ("train", "test"))
    known = {source for source, _ in seeds}
    test = [pair for pair in test if pair[0] not in known]
    source, target = map(read_vectors, options.vectors)
    sources, targets = set(source.words), set(target.words)
    usable = [(a, b) for a, b in seeds if a in sources and b in targets]
    few = [usable[row] for row in np.random.default_rng(0).choice(len(usable), 25, replace=False)]
    print(f"{len(references(test))} test words; {len(source.words)} and {len(target.words)} vectors")
    print("| Method | P@1, vectors alone | P@1, `best` | Calibration error |\n|---|---|---|---|")
    print(f"| Procrustes with CSLS | {procrustes(source, target, seeds, references(test)):.3f} | | |", flush=True)
    runs = [
        ("matrix", "matrix", seeds, {}),
        ("orthogonal", "orthogonal", seeds, {}),
        ("25 pairs", "orthogonal", few, {}),
        ("25 pairs, no shared spellings", "orthogonal", few, CIPHER),
        ("identical spellings only", "orthogonal", [], {}),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        dictionary, vectors, model = (Path(scratch, name) for name in ("seed.tsv", "it.bin", "model"))
        for name, method, pairs, cipher in runs:
            dictionary.write_text("".join(f"{a}\t{b.translate(cipher)}\n" for a, b in pairs), encoding="utf-8")
            write_vectors(vectors, [word.translate(cipher) for word in target.words], target.matrix)
            files = options.vectors[0], vectors, dictionary if pairs else None
            try:
                xlgen.align(*files, source="en", target="it", output=model, method=method)
            except xlgen.XlgenError as error:
                print(f"| {name} | {str(error).splitlines()[0]} | | |", flush=True)
                continue
            expected = references([(a, b.translate(cipher)) for a, b in test])
            alone, best = (xlgen.evaluate(xlgen.load(model), expected, method=how) for how in ("word", "best"))
            print(f"| {name} | {alone.exact:.3f} | {best.exact:.3f} | {best.calibration_error:.3f} |", flush=True)


if __name__ == "__main__":
    main()

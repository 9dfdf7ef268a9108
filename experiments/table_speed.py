"""Time and memory of `xlgen export` and `xlgen glossary` at two sizes, ten times apart."""

import argparse
import tempfile
from itertools import islice, product
from pathlib import Path

from vector_speed import TABLE_HEAD, run

from xlgen.formats.references import read_references
from xlgen.formats.text import read_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--phrases", type=int, default=1_000_000, help="in the larger export")
    parser.add_argument("--megabytes", type=int, default=100, help="in the larger text")
    options = parser.parse_args()
    data = options.data_dir
    pairs = [source.split() for source in read_references(data / "phrases/an.en-it.dev.tsv")]
    adjectives, nouns = (sorted({pair[index] for pair in pairs}) for index in (0, -1))
    phrases = [" ".join(words) for words in islice(product(adjectives, nouns), options.phrases)]
    print(TABLE_HEAD)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input.txt")
        for step in 10, 1:
            source.write_text("\n".join(phrases[::step]), encoding="utf-8")
            label = f"Moses export of {len(phrases[::step]):,} phrases"
            run(label, folder, "-m", "xlgen", "export", "--input", source.name, "--output", "phrase-table")
        for megabytes in options.megabytes // 10, options.megabytes:
            with source.open("wb") as file:
                for line in read_lines(data / "corpus/wikipedia.en.xz"):
                    if file.tell() < megabytes * 1e6:
                        file.write(f"{line}\n".encode())
            run(
                f"Glossary of {megabytes} MB of text", folder, "-m", "xlgen", "glossary", source.name, "-o", "terms.csv"
            )


if __name__ == "__main__":
    main()

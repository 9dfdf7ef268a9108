"""Inputs that nothing was tuned to."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np

from xlgen.formats.strings import StringTable
from xlgen.formats.text import read_lines
from xlgen.model.folder import ModelFolder
from xlgen.model.phrases import BUNDLED

DIMENSIONS = 300


def draw_phrases(code: str, pattern: str, count: int) -> list[str]:
    """Distinct phrases of words drawn evenly from the 5,000 commonest nouns and adjectives. Italian ones agree."""
    model, random = ModelFolder(BUNDLED), np.random.default_rng(0)
    words = {}
    for letter, pos in (("A", "ADJ"), ("N", "NOUN")):
        table, counts = StringTable(model, f"{code}.paper.{pos}"), model[f"{code}.paper.{pos}.counts"]
        words[letter] = [table[row] for row in np.argsort(counts, kind="stable")[-5000:] if table[row].isalpha()]
    found: dict[str, None] = {}
    while len(found) < count:
        columns = [random.choice(words.get(part, [part]), count).tolist() for part in pattern.split()]
        found |= {" ".join(row): None for row in zip(*columns, strict=True) if code == "en" or row[0][-1] == row[1][-1]}
    return list(found)[:count]


def draw_pairs(folder: Path, code: str, count: int) -> list[tuple[str, str]]:
    """Distinct rows of two to six words in the language `code`, with a translation, from a folder of term lists or
    memories. Fewer, if the folder has no more."""
    found = {}
    for file in sorted(folder.glob("*.tsv.xz")):
        header, *rows = (line.split("\t") for line in read_lines(file))
        source, target = header.index(code), header.index("it" if code == "en" else "en")
        found |= {row[source].strip(): row[target] for row in rows if 2 <= len(row[source].split()) <= 6}
    pairs = list(found.items())
    return [pairs[at] for at in np.random.default_rng(0).permutation(len(pairs))[:count]]


def write_lines(file: Path, lines: list[str]) -> Path:
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return file


def write_document(file: Path, corpus: Path, size: int) -> Path:
    """The first `size` bytes of a corpus, as the text, HTML or Markdown that the file's suffix names."""
    with file.open("wb") as stream:
        for text in _marked_up(corpus, file.suffix):
            stream.write(text.encode())
            if stream.tell() >= size:
                break
    return file


def _marked_up(corpus: Path, suffix: str) -> Iterator[str]:
    """Each paragraph, with a link, emphasis or code on every twentieth word."""
    marks = {
        ".html": ['<a href="page.html">{}</a>', "<em>{}</em>", "<code>{}</code>"],
        ".md": ["[{}](page.html)", "*{}*", "`{}`"],
    }.get(suffix)
    for line in read_lines(corpus):
        if not marks:
            yield f"{line}\n"
            continue
        words = (escape(line) if suffix == ".html" else line).split()
        words[10::20] = [marks[at % len(marks)].format(word) for at, word in enumerate(words[10::20])]
        yield ("<p>{}</p>\n" if suffix == ".html" else "{}\n\n").format(" ".join(words))


def write_spaces(folder: Path, words: int, pairs: int) -> None:
    """a.vec and b.vec, two noisy rotations of one space, and the dictionaries seed.tsv and 25.tsv."""
    random = np.random.default_rng(0)
    scales = np.sqrt(np.arange(1, DIMENSIONS + 1, dtype=np.float32))
    meanings = random.standard_normal((words, DIMENSIONS), np.float32) / scales
    for name in "ab":
        noisy = meanings + 0.07 * random.standard_normal(meanings.shape, np.float32)
        matrix = noisy @ np.linalg.qr(random.standard_normal((DIMENSIONS, DIMENSIONS), np.float32))[0]
        with (folder / f"{name}.vec").open("w") as file:
            file.write(f"{words} {DIMENSIONS}\n")
            file.writelines(f"{name}{n}{' %.4f' * DIMENSIONS % tuple(row.tolist())}\n" for n, row in enumerate(matrix))
    for name, count in ("seed.tsv", pairs), ("25.tsv", 25):
        write_lines(folder / name, [f"a{n}\tb{n}" for n in range(count)])

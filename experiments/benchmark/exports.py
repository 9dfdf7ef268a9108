"""`xlgen export` and `xlgen glossary`, each at two sizes ten times apart."""

from collections.abc import Iterator

from inputs import draw_phrases, write_document, write_lines
from measuring import XLGEN, Setup
from rows import Figure, Row


def moses(setup: Setup) -> Iterator[Row]:
    phrases = draw_phrases("en", "A N", 10 * setup.scaled(100_000))

    def export(count: int) -> Figure:
        file = write_lines(setup.folder / "phrases.txt", phrases[:count])
        return setup.run(*XLGEN, "export", "-i", file, "-o", "phrase-table").time(f"Moses export of {count:,} phrases")

    export(10)
    small = export(len(phrases) // 10)
    yield Row(small, "s")
    yield Row(export(len(phrases)), "s", Figure("a tenth of them", small.value))


def glossary(setup: Setup) -> Iterator[Row]:
    corpus, size = setup.data("corpus/wikipedia.en.xz"), setup.scaled(10_000_000)

    def find(kind: str, suffix: str, size: int) -> Figure:
        file = write_document(setup.folder / f"document{suffix}", corpus, size)
        return setup.run(*XLGEN, "glossary", file, "-o", "terms.csv").time(f"Glossary of {size / 1e6:g} MB of {kind}")

    find("text", ".txt", 20_000)  # Compiles the tagger.
    small = find("text", ".txt", size)
    yield Row(small, "s")
    for kind, suffix in ("HTML", ".html"), ("Markdown", ".md"):
        yield Row(find(kind, suffix, size), "s")
    yield Row(find("text", ".txt", 10 * size), "s", Figure("a tenth of it", small.value))

"""`xlgen align`."""

from typing import Annotated, Literal

from typer import Argument, Option

from xlgen.cli import options
from xlgen.cli.printing import print_lines


def align(
    source_vectors: Annotated[str, Argument(metavar="SOURCE_VECTORS", help="word2vec, GloVe, fastText or gensim.")],
    target_vectors: Annotated[str, Argument(metavar="TARGET_VECTORS")],
    source: Annotated[str, Option("--from", metavar="CODE", callback=options.language_code, help="Source language.")],
    target: Annotated[str, Option("--to", metavar="CODE", callback=options.language_code, help="Target language.")],
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    dictionary: Annotated[
        str | None, Option(metavar="FILE", help="Seed pairs. Without them, identical spellings are the start.")
    ] = None,
    method: Annotated[
        Literal["orthogonal", "matrix"], Option(help="A whitened orthogonal map, or the least-squares matrix.")
    ] = "orthogonal",
    self_learning: Annotated[
        bool | None, Option(help="Grow the dictionary. [default: if it is small]", show_default=False)
    ] = None,
    limit: Annotated[int, Option(metavar="N", min=1, help="Read only the first N words of each file.")] = 200_000,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Take the two files as word lists for this sentence encoder.")
    ] = None,
    aligned_source: Annotated[str | None, Option(metavar="FILE", help="Write the mapped source vectors.")] = None,
    aligned_target: Annotated[str | None, Option(metavar="FILE", help="Write the mapped target vectors.")] = None,
    encoding: options.Encoding = None,
) -> None:
    """Map two sets of word vectors into one space, as a model that translates single words."""
    from xlgen.training import word_model

    report = word_model.align(
        source_vectors,
        target_vectors,
        dictionary,
        source=source,
        target=target,
        output=output,
        method=method,
        self_learning=self_learning,
        limit=limit,
        encoder=encoder,
        aligned_source=aligned_source,
        aligned_target=aligned_target,
        encoding=encoding,
    )
    print_lines([f"{report}\n"])

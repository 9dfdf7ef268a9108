"""The options that several commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

from xlgen.documents.listing import PrintFormat
from xlgen.translate.results import Method

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from xlgen.formats.streams import AnyPath


def language_code(language: str | None) -> str | None:
    return language and language.strip().lower()


def limit_threads(model: str | None, method: str) -> None:
    """Call before NumPy is imported. The default method's matrices are so small that threads only slow it down."""
    if model is None and method == "best":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def wording_files(glossary: list[str] | None, memory: list[str] | None, domain: str | None) -> list["AnyPath"]:
    """What --glossary, --memory and --domain read, which no output may replace."""
    from xlgen.formats.documents import document_files

    return [*(glossary or ()), *(memory or ()), *document_files([domain] if domain else [])]


@contextmanager
def cluster(scheduler: str | None) -> Iterator["Executor | None"]:
    """The scheduler's workers. Without one, the job itself decides whether to start local processes."""
    if scheduler is None:
        yield None
        return
    from xlgen.parallel.executors import open_executor

    with open_executor(scheduler) as executor:
        yield executor


Input = Annotated[
    str | None,
    Option("--input", "-i", metavar="FILE", help="Phrases, one a line or in a table; - is standard input."),
]
Source = Annotated[
    str | None,
    Option("--from", metavar="CODE", callback=language_code, help="The source language, if not the model's first."),
]
Target = Annotated[
    str | None,
    Option("--to", metavar="CODE", callback=language_code, help="The target language, if not the model's other."),
]
Model = Annotated[str | None, Option("--model", metavar="DIR", help="A model folder, in place of the bundled model.")]
Top = Annotated[int, Option("--top", metavar="K", min=1, help="Translations for each phrase.")]
Threshold = Annotated[
    float, Option("--threshold", metavar="T", min=0, max=1, help="Withhold translations with a lower confidence.")
]
TableThreshold = Annotated[
    float | None,
    Option(
        "--threshold", metavar="T", min=0, max=1, help="Leave out lower confidences. [default: 0, or 0.5 for deepl]"
    ),
]
MethodName = Annotated[
    Method, Option("--method", help="All the evidence; Dinu and Baroni's composition alone; or word by word.")
]
Format = Annotated[PrintFormat, Option("--format", help="How to print the results.")]
Explain = Annotated[bool, Option("--explain", help="Say what supports each translation.")]
Field = Annotated[
    str | None, Option("--field", metavar="NAME", help="The subject, such as software, retail, food or medicine.")
]
Glossary = Annotated[
    list[str] | None, Option("--glossary", metavar="FILE", help="Approved terms, which always win. May be repeated.")
]
Memory = Annotated[
    list[str] | None, Option("--memory", metavar="PATH", help="Earlier translations to follow. May be repeated.")
]
Domain = Annotated[
    str | None, Option("--domain", metavar="PATH", help="Text in the target language whose wording is preferred.")
]
Column = Annotated[
    str | None, Option("--column", metavar="NAME", help="The name or number of the column that holds the phrases.")
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The input's encoding, if not UTF-8, UTF-16 or Windows-1252."),
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="A Dask scheduler whose workers take the place of local processes."),
]

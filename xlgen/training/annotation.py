"""From a config's text files to a corpus with tags, lemmas and attachments."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from xlgen.corpus.attachments import attach
from xlgen.corpus.corpus import Corpus
from xlgen.corpus.lemmas import lemmatise
from xlgen.corpus.tagger import tag_text
from xlgen.corpus.text import Text, read_text
from xlgen.errors import XlgenError
from xlgen.parallel.cache import Advance
from xlgen.training.resources import Resources


def tokenise(paths: Sequence[Path], executor: Executor | None = None, advance: Advance = int) -> Text:
    text = read_text(paths, executor, advance)
    for file, path in enumerate(paths):
        if not text.ids[text.span(file)].any():
            raise XlgenError(f"{path} holds no text. Fill it, or take it out of the config.")
    return text


def annotate(text: Text, language: Resources, advance: Advance = int, executor: Executor | None = None) -> Corpus:
    known = language.grammar, language.lexemes, language.analogy
    tags = tag_text(text, *known, advance, executor)
    lemmas = lemmatise(text, tags, *known, language.frequencies.get, executor)
    return Corpus(text, tags, lemmas, attach(text, tags, lemmas, language.grammar, executor))

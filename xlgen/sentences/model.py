"""A trained sentence model, and its folder."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar

import numpy as np

from xlgen.corpus.vocabulary import Vocabulary
from xlgen.errors import XlgenError
from xlgen.formats.streams import AnyPath
from xlgen.formats.strings import StringTable
from xlgen.model.folder import ModelFolder, save_model
from xlgen.sentences.adios.grammar import Grammar
from xlgen.sentences.adios.parser import Parser
from xlgen.sentences.decoding.decoder import Decoder
from xlgen.sentences.decoding.grammar_evidence import GrammarEvidence
from xlgen.sentences.decoding.paper import PaperDecoder
from xlgen.sentences.lm.context import ContextModel
from xlgen.sentences.lm.structural import StructuralModel
from xlgen.sentences.lm.word_classes import ClassModel
from xlgen.sentences.rules.table import RuleTable
from xlgen.sentences.text.style import Style
from xlgen.sentences.text.tokens import Tokenizer

KIND = "sentences"
_WORD_LISTS = ("affixes", "stems", "whole_words")
_FORMAT_1_THREADING = {"priming": 2, "shortlist": None}
Part = TypeVar("Part", RuleTable, ClassModel, ContextModel)


@dataclass
class Language:
    tokenizer: Tokenizer
    vocabulary: Vocabulary


@dataclass
class SentenceModel:
    """`decoder` serves the default method, and `paper` that of the paper. `report` tells how training went."""

    source: Language
    target: Language
    style: Style
    decoder: Decoder
    paper: PaperDecoder
    weights: dict[str, float]
    calibration: dict[str, float]
    report: dict[str, Any]

    def save(self, path: AnyPath) -> None:
        decoder, paper = self.decoder, self.paper
        arrays = paper.language_model.pack()  # Its word n-grams serve both methods.
        if decoder.grammars and decoder.grammars.parser:
            arrays |= decoder.grammars.parser.grammar.pack("source")
        parts = {"rules": decoder.table, "map": paper.table, "classes": decoder.class_model, "context": decoder.context}
        for name, part in parts.items():
            arrays |= {f"{name}.{field}": array for field, array in vars(part).items()}
        for name, language in (("source", self.source), ("target", self.target)):
            arrays |= StringTable.pack(language.vocabulary.words, f"{name}.words")
            for words in _WORD_LISTS:
                arrays |= StringTable.pack(getattr(language.tokenizer, words), f"{name}.{words}")
        manifest = {
            "report": self.report,
            "weights": self.weights,
            "calibration": self.calibration,
            "style": asdict(self.style),
            "elides": {"source": self.source.tokenizer.elides, "target": self.target.tokenizer.elides},
            "learners": len(paper.language_model.grammars),
            "structural_share": paper.language_model.share,
            "rescores": decoder.grammars is not None,
            "threading": {"priming": paper.priming, "shortlist": paper.shortlist},
        }
        save_model(path, KIND, manifest, arrays)

    @classmethod
    def load(cls, path: AnyPath) -> "SentenceModel":
        folder = ModelFolder(path, KIND)
        manifest = folder.manifest
        try:
            source, target = _language(folder, "source"), _language(folder, "target")
            words = len(target.vocabulary)
            arrays = dict(folder)
            for array in arrays.values():
                array.flags.writeable = False  # Large ones are already, and the compiled search cannot mix both kinds.
            language_model = StructuralModel.unpack(arrays, manifest["learners"], words, manifest["structural_share"])
            decoder = Decoder(
                _part(RuleTable, arrays, "rules"),
                language_model.ngrams,
                _part(ClassModel, arrays, "classes"),
                _part(ContextModel, arrays, "context"),
            )
            if "source.parts" in arrays:
                parser = Parser(Grammar.unpack(arrays, "source", len(source.vocabulary)))
                decoder.grammars = GrammarEvidence(language_model, parser)
            elif manifest["rescores"]:
                decoder.grammars = GrammarEvidence(language_model)
            threading = manifest.get("threading", _FORMAT_1_THREADING)
            paper = PaperDecoder(_part(RuleTable, arrays, "map"), language_model, words, **threading)
            settings = (dict(manifest[name]) for name in ("weights", "calibration", "report"))
            return cls(source, target, Style(**manifest["style"]), decoder, paper, *settings)
        except (KeyError, TypeError, IndexError, UnicodeError) as error:
            raise XlgenError(f"{path} is damaged ({error!r}). Copy the model again, or train it again.") from error


def _language(folder: ModelFolder, name: str) -> Language:
    lists = (list(StringTable(folder, f"{name}.{words}")) for words in _WORD_LISTS)
    return Language(
        Tokenizer(folder.manifest["elides"][name], *lists), Vocabulary(StringTable(folder, f"{name}.words"))
    )


def _part(kind: type[Part], arrays: Mapping[str, np.ndarray], name: str) -> Part:
    return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))

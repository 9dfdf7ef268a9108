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
from xlgen.sentences.lm.context import ContextModel
from xlgen.sentences.lm.structural import StructuralModel
from xlgen.sentences.lm.word_classes import ClassModel
from xlgen.sentences.rules.table import RuleTable
from xlgen.sentences.text.style import Style
from xlgen.sentences.text.tokens import Tokenizer

KIND = "sentences"
_WORD_LISTS = ("affixes", "stems", "whole_words")
Part = TypeVar("Part", RuleTable, ClassModel, ContextModel)


@dataclass
class Language:
    tokenizer: Tokenizer
    vocabulary: Vocabulary


@dataclass
class SentenceModel:
    """`mapped` holds the construction map alone, for the paper's method. `report` tells how training went."""

    source: Language
    target: Language
    style: Style
    decoder: Decoder
    mapped: RuleTable
    weights: dict[str, float]
    calibration: dict[str, float]
    report: dict[str, Any]

    def save(self, path: AnyPath) -> None:
        decoder = self.decoder
        arrays = {**decoder.language_model.pack(), **decoder.parser.grammar.pack("source")}
        parts = {"rules": decoder.table, "map": self.mapped, "classes": decoder.class_model, "context": decoder.context}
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
            "learners": len(decoder.language_model.grammars),
            "structural_share": decoder.language_model.share,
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
            decoder = Decoder(
                _part(RuleTable, arrays, "rules"),
                Parser(Grammar.unpack(arrays, "source", len(source.vocabulary))),
                StructuralModel.unpack(arrays, manifest["learners"], words, manifest["structural_share"]),
                _part(ClassModel, arrays, "classes"),
                _part(ContextModel, arrays, "context"),
            )
            settings = (dict(manifest[name]) for name in ("weights", "calibration", "report"))
            return cls(source, target, Style(**manifest["style"]), decoder, _part(RuleTable, arrays, "map"), *settings)
        except (KeyError, TypeError, IndexError, UnicodeError) as error:
            raise XlgenError(f"{path} is damaged ({error!r}). Copy the model again, or train it again.") from error


def _language(folder: ModelFolder, name: str) -> Language:
    lists = (list(StringTable(folder, f"{name}.{words}")) for words in _WORD_LISTS)
    return Language(
        Tokenizer(folder.manifest["elides"][name], *lists), Vocabulary(StringTable(folder, f"{name}.words"))
    )


def _part(kind: type[Part], arrays: Mapping[str, np.ndarray], name: str) -> Part:
    return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))

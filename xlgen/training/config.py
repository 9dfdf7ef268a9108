"""A training run's settings, from a TOML file."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

from xlgen.alignment.spaces import FORM_ALIGNMENTS, LEMMAS, NEEDS_COUNTS
from xlgen.errors import XlgenError
from xlgen.languages.grammar import DATA
from xlgen.model.features import EVIDENCE
from xlgen.model.fields import FIELDS
from xlgen.training.lists.rows import KINDS, ListFile
from xlgen.training.resources import read_toml

Section = TypeVar("Section")
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "dimensions": 300,
        "window": 5,
        "negative": 10,
        "sample": 1e-5,
        "alignment": "matrix",
    },
}
_COUNT_DIMENSIONS = 300
_MAY_BE_ZERO = ("seed", "sample", "lists.held_out")
_CHOICES = {
    "space": ("cbow", "count"),
    "alignment": (LEMMAS, *FORM_ALIGNMENTS),
    "preset": tuple(PRESETS),
    "without": EVIDENCE,
    "lists.kind": KINDS,
    "lists.field": FIELDS,
    "source.adjective_side": ("before", "after"),
    "target.adjective_side": ("before", "after"),
}


@dataclass
class Side:
    """`parallel` files are part of the corpus too, and pair up line by line with the other side's."""

    language: str
    corpus: list[Path] = field(default_factory=list)
    parallel: list[Path] = field(default_factory=list)
    grammar: Path | None = None
    lexicon: Path | None = None
    vectors: Path | None = None
    senses: Path | None = None
    adjective_side: str | None = None

    @property
    def texts(self) -> list[Path]:
        return self.parallel + self.corpus


@dataclass
class ListGroup:
    """Term lists or memories of one kind and field. A name in `files` may hold `*`."""

    files: list[Path]
    kind: str = "terms"
    field: str | None = None
    held_out: int = 0
    credit: list[str] = dataclasses.field(default_factory=list)


@dataclass
class Config:
    """docs/training.md describes each setting."""

    source: Side
    target: Side
    dictionary: list[Path]
    references: list[Path] = field(default_factory=list)
    lists: list[ListGroup] = field(default_factory=list)
    list_pairs: int = 170_000
    space: str = "cbow"
    alignment: list[str] = field(default_factory=lambda: [LEMMAS])
    preset: str = "default"
    seed_size: list[int] = field(default_factory=lambda: [5000])
    dimensions: int = 200
    window: int = 5
    negative: int = 5
    sample: float = 5e-5
    epochs: int = 6
    min_count: int = 3
    max_words: int = 300_000
    phrases: int = 50_000
    encoder: str = ""
    wordfreq: bool = True
    without: list[str] = field(default_factory=list)
    paper_nouns: int = 20_000
    paper_adjectives: int = 20_000
    rare_words: int = 15_000
    context_words: int = 28_000
    context_dimensions: int = 96
    pairs: int = 760_000
    seed: int = 1
    sources: list[str] = field(default_factory=list)
    licence: str = ""

    @property
    def list_files(self) -> list[ListFile]:
        """A file belongs to the first group that names it."""
        files: dict[Path, ListFile] = {}
        for number, group in enumerate(self.lists):
            for path in group.files:
                name = path.name.partition(".tsv")[0]
                files.setdefault(path, ListFile(name, path, group.kind, group.field, number, group.held_out))
        return list(files.values())

    @property
    def has_references(self) -> bool:
        return bool(self.references) or any(group.held_out for group in self.lists)

    @property
    def credits(self) -> list[str]:
        return self.sources + list(dict.fromkeys(line for group in self.lists for line in group.credit))

    def describe(self) -> dict[str, Any]:
        """The settings as JSON values. Files go by their names alone, so that a model tells nothing of the machine."""

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                kept = (key for key in value if key not in ("sources", "licence", "credit") and value[key] is not None)
                return {key: plain(value[key]) for key in kept}
            return [plain(item) for item in value] if isinstance(value, list) else getattr(value, "name", value)

        return plain(asdict(self))


def read_config(path: str | os.PathLike[str], data_dir: str | os.PathLike[str] | None = None, **changes: Any) -> Config:
    """A relative path is looked for in `data_dir`, and then in the config's folder. `changes` override the file."""
    file = Path(path)
    if data_dir is not None and not Path(data_dir).is_dir():
        raise XlgenError(f"{data_dir} is not a folder. Give --data-dir the folder that holds the training text.")
    reader = _Reader(file, [Path(folder) for folder in (data_dir, file.parent) if folder is not None])
    settings = read_toml(file) | changes
    if settings.get("space") == "count":
        settings.setdefault("dimensions", _COUNT_DIMENSIONS)
    settings = PRESETS.get(str(settings.get("preset")), {}) | settings
    if "seed_size" in settings:  # only a map of forms has one
        settings.setdefault("alignment", "orthogonal")
    config = reader.section(Config, settings, "")
    for side in (config.source, config.target):
        side.language = side.language.lower()
        if not side.texts and not side.vectors:
            raise XlgenError(f"{file}: {side.language} has no text. List its files under `corpus`, or name `vectors`.")
        if bool(side.texts) == bool(side.adjective_side):
            raise XlgenError(
                f"{file}: {side.language} needs one source of word order. Give it either `corpus` or "
                '`adjective_side` ("before" or "after" the noun).'
            )
        if side.vectors and "subspace" in config.alignment:
            raise XlgenError(f'{file}: subspace projection cannot use imported `vectors`. Set alignment = "matrix".')
        for name, default in (("grammar", f"{side.language}.toml"), ("lexicon", f"{side.language}.lexicon.tsv.xz")):
            if not getattr(side, name) and side.language.isalpha() and (DATA / default).exists():
                setattr(side, name, DATA / default)
        if not side.language.replace("_", "").isalnum():
            raise XlgenError(f"{file}: `language` is {side.language!r}. Use letters, digits and _ only, as in pt_br.")
        if not side.lexicon and not side.texts:
            raise XlgenError(f"{file}: xlgen has no lexicon for {side.language!r}. Name a file under `lexicon`.")
    if not config.alignment or not config.seed_size:
        raise XlgenError(
            f"{file}: `alignment` and `seed_size` cannot be empty. Give one value, or several to choose among."
        )
    if LEMMAS in config.alignment and (len(config.alignment) > 1 or "seed_size" in settings):
        raise XlgenError(f'{file}: alignment = "{LEMMAS}" takes no `seed_size` and no rivals. Give it alone.')
    if "subspace" in config.alignment and config.space != "count":
        raise XlgenError(f"{file}: {NEEDS_COUNTS}")
    if config.source.language == config.target.language:
        raise XlgenError(f"{file}: source and target are both {config.source.language!r}. Change one `language`.")
    if len(config.source.parallel) != len(config.target.parallel):
        raise XlgenError(f"{file}: source and target must list equally many `parallel` files.")
    return config


@dataclass
class _Reader:
    file: Path
    folders: list[Path]

    def section(self, kind: type[Section], settings: Mapping[str, Any], prefix: str) -> Section:
        types = {item.name: item.type for item in fields(kind)}  # type: ignore[arg-type]
        for name in settings.keys() - types.keys():
            near = "".join(f" Did you mean `{match}`?" for match in get_close_matches(name, types, 1))
            raise XlgenError(f"{self.file}: there is no setting `{prefix}{name}`.{near}")
        for name in ("source", "target", "dictionary", "language", "files"):
            if name in types and not settings.get(name):
                raise XlgenError(f"{self.file}: `{prefix}{name}` is missing. docs/training.md shows a whole config.")
        if kind is ListGroup:
            settings = {**settings, "files": self._matching(settings["files"])}
        return kind(**{name: self._value(prefix + name, types[name], value) for name, value in settings.items()})

    def _matching(self, names: Any) -> list[Any]:
        """Each name, or the files that it matches in the first folder that has any."""
        found: list[Any] = []
        for name in names if isinstance(names, list) else [names]:
            by_folder = (sorted(glob(name, root_dir=folder)) for folder in self.folders if isinstance(name, str))  # noqa: PTH207
            found += next(filter(None, by_folder), [name])
        return found

    def _value(self, name: str, kind: Any, value: Any) -> Any:
        kind = {Path | None: Path, str | None: str}.get(kind, kind)
        if getattr(kind, "__origin__", None) is list:
            return [
                self._value(name, kind.__args__[0], item) for item in (value if isinstance(value, list) else [value])
            ]
        expected: Any = {Side: dict, ListGroup: dict, Path: str | Path, float: int | float}.get(kind, kind)
        if not isinstance(value, expected) or (kind in (int, float) and value <= 0 and name not in _MAY_BE_ZERO):
            wanted = {
                Side: "a table",
                ListGroup: "a table",
                Path: "a file name",
                str: "a string",
                bool: "true or false",
                int: "a whole number above 0",
            }
            raise XlgenError(f"{self.file}: `{name}` is {value!r}, but must be {wanted.get(kind, 'a number')}.")
        if name in _CHOICES and value not in _CHOICES[name]:
            raise XlgenError(f"{self.file}: `{name}` is {value!r}. Choose from: {', '.join(_CHOICES[name])}.")
        if kind is Path:
            found = next((folder / value for folder in self.folders if (folder / value).is_file()), None)
            if found is None:
                places = " or ".join(map(str, self.folders))
                raise XlgenError(f"{self.file}: `{name}` names {value}, which is not in {places}. Check --data-dir.")
            return found
        return self.section(kind, value, f"{name}.") if kind in (Side, ListGroup) else value

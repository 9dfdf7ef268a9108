"""A model on disk: memory-mappable arrays and a JSON manifest. Opening one runs no code."""

import json
import mmap
import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from xlgen.errors import XlgenError

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_LARGEST_READ = 1 << 17
_REMEDY = "Copy the model again, or rebuild it."


def check_replaceable(path: str | os.PathLike[str], kind: str) -> None:
    """Refuse an output path that holds anything but a model of this kind, since saving replaces the whole folder."""
    folder = Path(path)
    if not folder.exists():
        return
    if folder.is_dir():
        present = {file.name for file in folder.iterdir()}
        if not present:
            return
        if MANIFEST in present and present <= {MANIFEST, *(manifest := _read_manifest(folder))["files"]}:
            if manifest["kind"] == kind:
                return
            raise XlgenError(f"{folder} holds a model for {manifest['kind']}. Choose another folder, or delete it.")
    raise XlgenError(f"{folder} holds something other than an xlgen model. Choose a new or empty folder.")


def save_model(
    path: str | os.PathLike[str], kind: str, manifest: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    """Write a model of the given kind under a temporary name, and rename it when whole."""
    from xlgen.formats.atomic import replacing

    check_replaceable(path, kind)
    with replacing(path) as draft:
        draft.mkdir()
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", np.asarray(array, order="C"), allow_pickle=False)
        files = {file.name: file.stat().st_size for file in sorted(draft.iterdir())}
        content = {"format": FORMAT_VERSION, "kind": kind, **manifest, "files": files}
        (draft / MANIFEST).write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


class _Arrays(Mapping[str, np.ndarray]):
    """Arrays by name, each made when it is first asked for."""

    def __init__(self, makers: dict[str, Callable[[], np.ndarray]]) -> None:
        self.makers = makers
        self._made: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._made:
            self._made[name] = self.makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self.makers

    def __iter__(self) -> Iterator[str]:
        return iter(self.makers)

    def __len__(self) -> int:
        return len(self.makers)


class ModelFolder(_Arrays):
    """An opened model: its `manifest`, and its arrays mapped into memory, both as the present format has them."""

    def __init__(self, path: str | os.PathLike[str], kind: str | None = None) -> None:
        self.path = Path(path)
        self.manifest = _read_manifest(self.path)
        if kind is not None and self.manifest["kind"] != kind:
            raise XlgenError(f"{self.path} is a model for {self.manifest['kind']}, but one for {kind} is needed.")
        sizes = {file.name: file.stat().st_size for file in os.scandir(self.path) if file.is_file()}
        for name, size in self.manifest["files"].items():
            if sizes.get(name) != size:
                raise XlgenError(f"{self.path / name} is missing or damaged: {size} bytes were expected. {_REMEDY}")
        saved = _Arrays({name.removesuffix(".npy"): partial(self._load, name) for name in self.manifest["files"]})
        super().__init__(saved.makers)
        if self.manifest["format"] < FORMAT_VERSION and self.manifest["kind"] == "phrases":
            from xlgen.model.upgrade import upgrade

            self.manifest, self.makers = upgrade(self.manifest, saved)

    def direction(self, source: str | None, target: str | None) -> tuple[str, str]:
        """The model's two languages in the order asked for. One that is left out is the other."""
        first, second = self.manifest["languages"]
        for pair in ((first, second), (second, first)):
            if all(asked is None or asked.lower() == own for asked, own in zip((source, target), pair, strict=True)):
                return pair
        raise XlgenError(f"{self.path} translates between {first} and {second}. Choose those in --from and --to.")

    def _load(self, name: str) -> np.ndarray:
        try:
            return _read_array(self.path / name, self.manifest["files"][name])
        except (ValueError, EOFError) as error:
            raise XlgenError(f"{self.path / name} is damaged: it is not an array. {_REMEDY}") from error


def _read_array(file: Path, size: int) -> np.ndarray:
    """Reading a small file is quicker than mapping it. `np.memmap` takes three times as long to open, and to index."""
    with file.open("rb") as stream:
        if size <= _LARGEST_READ:
            return npy.read_array(stream, allow_pickle=False)
        npy.read_magic(stream)
        shape, is_fortran, dtype = npy.read_array_header_1_0(stream)
        mapped = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        return np.frombuffer(mapped, dtype, offset=stream.tell()).reshape(shape, order="F" if is_fortran else "C")


def _read_manifest(folder: Path) -> dict[str, Any]:
    file = folder / MANIFEST
    if not file.is_file():
        raise XlgenError(f"{file} does not exist. Name a folder that xlgen wrote.")
    try:
        manifest = json.loads(file.read_bytes())
        is_newer = manifest["format"] > FORMAT_VERSION
        is_whole = is_newer or (isinstance(manifest["kind"], str) and isinstance(manifest["files"], dict))
    except (ValueError, KeyError, TypeError):
        is_newer = is_whole = False
    if not is_whole:
        raise XlgenError(f"{file} is damaged, or is not an xlgen manifest. {_REMEDY}")
    if is_newer:
        raise XlgenError(f"{file} has format {manifest['format']}; this xlgen reads {FORMAT_VERSION}. Upgrade xlgen.")
    return manifest

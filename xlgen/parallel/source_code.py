"""Digests of xlgen's own code and data, which tell whether two runs, or two machines, would do the same work."""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
_LANGUAGE_DATA = PACKAGE / "languages" / "data"
_USES_DATA_FOLDER = re.compile(r"\bDATA /")


def digest_of_package() -> str:
    return digest_of_files([*PACKAGE.rglob("*.py"), *_data_files()])


def digest_of_files(files: Iterable[Path]) -> str:
    """It depends on what the files hold, and not on where they lie."""
    return hashlib.sha256(b"".join(sorted(map(_digest_of_file, files)))).hexdigest()


def files_behind(module: Path) -> set[Path]:
    """A module, the xlgen modules that it imports, directly or not, and the language data that any of them reads."""
    found, waiting = {module}, [module]
    while waiting:
        imported = _imported_by(waiting.pop()) - found
        found |= imported
        waiting += imported
    return found | {file for file in _data_files() if found & _readers_of(file)}


@cache
def _digest_of_file(file: Path) -> bytes:
    # Git may check the same file out with other line ends.
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest()


@cache
def _source(module: Path) -> str:
    return module.read_text("utf-8")


@cache
def _imported_by(module: Path) -> set[Path]:
    names = [name.split(".") for name in _imported_names(ast.parse(_source(module)))]
    paths = [PACKAGE.joinpath(*parts) for package, *parts in names if package == "xlgen"]
    return {file for path in paths for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()}


def _imported_names(node: ast.AST) -> Iterator[str]:
    """Imports inside functions count too; those that only a type checker sees do not."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module or ""
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.If) and getattr(node.test, "id", None) == "TYPE_CHECKING":
        yield from (name for child in node.orelse for name in _imported_names(child))
    elif not isinstance(node, ast.expr):
        yield from (name for child in ast.iter_child_nodes(node) for name in _imported_names(child))


def _data_files() -> list[Path]:
    return [file for file in _LANGUAGE_DATA.rglob("[!.]*") if file.is_file()]


@cache
def _readers_of(file: Path) -> set[Path]:
    """The modules that name a file as `f"{code}.terms.toml"` or in full; if none does, all that use its folder."""
    kind = "".join(file.suffixes)
    sources = {module: _source(module) for module in PACKAGE.rglob("*.py") if module != Path(__file__)}
    naming = {module for module, source in sources.items() if f'}}{kind}"' in source or f'"{file.name}"' in source}
    return naming or {module for module, source in sources.items() if _USES_DATA_FOLDER.search(source)}

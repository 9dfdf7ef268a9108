"""What a model holds and where it comes from."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xlgen.formats.streams import AnyPath
from xlgen.model.folder import MANIFEST, ModelFolder
from xlgen.model.phrases import BUNDLED, KIND


@dataclass(frozen=True)
class ModelInfo:
    """`size` is in bytes. `sizes` gives each language's counts, for a phrase model."""

    path: Path
    size: int
    sizes: Mapping[str, Mapping[str, int]]
    manifest: Mapping[str, Any]

    def __str__(self) -> str:
        lines = [f"model: {self.path}", f"size: {self.size / 1e6:.1f} MB"]
        lines += [
            f"{code}: " + ", ".join(f"{n:,} {what}" for what, n in sizes.items()) for code, sizes in self.sizes.items()
        ]
        for name, value in self.manifest.items():
            if name == "settings" and isinstance(value, dict):
                lines += [
                    "settings:",
                    *(
                        f"  {key} = {json.dumps(item, ensure_ascii=False)}"
                        for key, item in value.items()
                        if key != "lists"
                    ),
                ]
            elif name == "sources":
                lines += ["sources:", *(f"  {source}" for source in value or ["not stated"])]
            elif name == "trust" and value:
                lines.append("lists, and how often each agrees with the others in both directions:")
                lines += [f"  {file}: {there:.2f}, {back:.2f}" for file, (there, back) in value.items()]
            elif name == "languages":
                lines.append(f"languages: {', '.join(value)}")
            elif isinstance(value, str | int):
                lines.append(f"{name}: {value if value != '' else 'not stated'}")
        return "\n".join(lines)


def describe_model(model: AnyPath | None = None) -> ModelInfo:
    """The bundled model, or the one in the folder `model`."""
    folder = ModelFolder(BUNDLED if model is None else model)
    manifest = folder.manifest
    sizes = {
        code: {
            "tokens of text": language.get("tokens_read", language["tokens"]),
            "entries": language["entries"],
            "spellings": len(folder[f"{code}.verb_counts"]),
            "word pairs": len(folder[f"{code}.pair_keys"]) - 1,
        }
        for code, language in (manifest["languages"] if manifest["kind"] == KIND else {}).items()
    }
    size = sum(manifest["files"].values()) + (folder.path / MANIFEST).stat().st_size
    return ModelInfo(folder.path, size, sizes, manifest)

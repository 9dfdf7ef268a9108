"""Apertium between English and Italian. It has no direct pair, and goes by way of a third language, the pivot."""

import os
import re
import subprocess
from pathlib import Path

FASTEST_PIVOT, PIVOTS = "spa", ("spa", "cat")
ENVIRONMENT = {"LC_ALL": "C.UTF-8"}
_ENDS = {"en": ("eng", "ita"), "it": ("ita", "eng")}
_MODES = Path("/usr/share/apertium/modes")
_DIVIDER = "90909"


def is_installed(code: str, pivots: tuple[str, ...] = PIVOTS) -> bool:
    return all((_MODES / f"{pair}.mode").exists() for pivot in pivots for pair in _pairs(code, pivot))


def pipeline(code: str, pivot: str) -> str:
    """A shell command from the language `code`, between standard input and output."""
    return " | ".join(f"apertium -u {pair}" for pair in _pairs(code, pivot))


def as_sentence(row: str) -> str:
    """Without a full stop, its rules move words from one line to the next."""
    return f"{row.removesuffix('.')}."


def exact(code: str, references: dict[str, set[str]]) -> float:
    """The share of sources that get one of their references, with the pivot and the letter case that do best."""
    expected = [set(map(_folded, alternatives)) for alternatives in references.values()]
    runs = (_translate(code, pivot, list(map(case, references))) for pivot in PIVOTS for case in (str, str.lower))
    return max(sum(map(set.__contains__, expected, map(_folded, answers))) for answers in runs) / len(expected)


def _pairs(code: str, pivot: str) -> tuple[str, str]:
    source, target = _ENDS[code]
    return f"{source}-{pivot}", f"{pivot}-{target}"


def _translate(code: str, pivot: str, rows: list[str]) -> list[str]:
    """Its rules also move line ends, so a number divides the rows."""
    text = "".join(f"{as_sentence(row)}\n{_DIVIDER}.\n" for row in rows)
    options = {"shell": True, "check": True, "capture_output": True, "encoding": "utf-8"}
    done = subprocess.run(pipeline(code, pivot), input=text, env=os.environ | ENVIRONMENT, **options)
    *answers, _ = re.split(rf"{_DIVIDER}\s*\.", done.stdout)
    assert len(answers) == len(rows), f"Apertium gave {len(answers)} answers for {len(rows)} rows."
    return answers


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).replace("' ", "'").rstrip(" .:…")

"""Text to tokens. Apostrophes only separate, so `dell'acqua`, `dell' acqua` and `dell ' acqua` are alike."""

import re
import unicodedata

_TOKEN = re.compile(r"\w+(?:(?:-|(?<=\d)[.,](?=\d))\w+)*|[^\w\s'’‘`´ʼ\u00ad\u200b-\u200f\u2060\ufeff]")
_PLAIN = {"\u2010": "-", "\u2011": "-", "\u00ad": "", "ʼ": "'", "´": "'", "°": "º"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAIN)}]")


def tokenise(text: str) -> list[str]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _TYPOGRAPHIC.sub(lambda match: _PLAIN[match[0]], text))
    return _TOKEN.findall(text)


def key_of(text: str) -> str:
    """The same string for texts that differ only in letter case, spacing or the encoding of accents."""
    return text.lower() if text.isascii() and text.isalpha() else " ".join(tokenise(text)).lower()

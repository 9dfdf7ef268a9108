"""Text to tokens. Apostrophes only separate, so `dell'acqua`, `dell' acqua` and `dell ' acqua` are alike."""

import re
import unicodedata

_TOKEN = re.compile(r"\w+(?:(?:-|(?<=\d)[.,](?=\d))\w+)*|[^\w\s'’‘`´ʼ\u00ad\u200b-\u200f\u2060\ufeff]")
_TYPOGRAPHIC = re.compile("[\u2010\u2011\u00adʼ]")
_PLAIN = {"\u2010": "-", "\u2011": "-", "\u00ad": "", "ʼ": "'"}


def tokenise(text: str) -> list[str]:
    if not text.isascii():
        text = _TYPOGRAPHIC.sub(lambda match: _PLAIN[match[0]], unicodedata.normalize("NFKC", text.replace("´", "'")))
    return _TOKEN.findall(text)

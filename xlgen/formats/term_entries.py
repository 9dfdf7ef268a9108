"""What a glossary says of a pair of terms, in whichever format it is kept."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

# In order of precedence. An `ignored` entry says nothing in this direction.
PREFERRED, APPROVED, ADMITTED, FORBIDDEN, IGNORED = range(5)


class Traits(NamedTuple):
    """What the glossary states of one term. Whatever is None is inferred."""

    status: int = APPROVED
    pos: Literal["noun", "adjective", "other"] | None = None
    is_feminine: bool | None = None
    is_plural: bool | None = None
    is_kept: bool = False  # the term is not to be translated


UNMARKED = Traits()


class Entry(NamedTuple):
    """A pair of terms. The target's status says whether it may be given for the source."""

    source: str
    target: str
    source_traits: Traits = UNMARKED
    target_traits: Traits = UNMARKED

    def reversed(self) -> "Entry":
        return Entry(self.target, self.source, self.target_traits, self.source_traits)


class Termbase(NamedTuple):
    """One glossary. Unless it `names_languages`, only its words can tell which way it runs."""

    name: str
    entries: list[Entry]
    names_languages: bool = False

    def reversed(self) -> "Termbase":
        return self._replace(entries=[entry.reversed() for entry in self.entries])


# The values of TBX and of the common termbase tools, in English and Italian, as lower-case letters alone.
_VALUES = {
    ("status", PREFERRED): "preferred preferredterm standardizedterm preferito preferita",
    ("status", ADMITTED): "admitted admittedterm allowed ammesso ammessa",
    ("status", FORBIDDEN): """forbidden forbiddenterm rejected deprecated deprecatedterm superseded supersededterm
        obsolete notrecommended donotuse dontuse banned prohibited blacklisted nonterm vietato vietata proibito
        rifiutato respinto deprecato obsoleto sconsigliato nonusare daevitare""",
    ("pos", "noun"): "noun propernoun sostantivo nome",
    ("pos", "adjective"): "adjective adj aggettivo agg",
    ("pos", "other"): "verb adverb adv verbo avverbio",
    ("is_feminine", False): "masculine masc maschile",
    ("is_feminine", True): "feminine fem femminile",
    ("is_plural", False): "singular sing singolare",
    ("is_plural", True): "plural plurale",
    ("is_kept", True): "dnt donottranslate donttranslate notranslate nontranslatable untranslatable nontradurre",
}
_MEANINGS = {value: meaning for meaning, values in _VALUES.items() for value in values.split()}
_YES, _NO = {"yes", "y", "true", "x", "1", "sì", "si", "vero"}, {"no", "n", "false", "0", "falso"}
# Values that mean something only under their column's label.
_ABBREVIATIONS = {
    "gender genere": {"m": "masculine", "f": "feminine", "male": "masculine", "female": "feminine"},
    "number numero": {"s": "singular", "sg": "singular", "p": "plural", "pl": "plural"},
    "pos partofspeech partedeldiscorso wordclass": {"n": "noun", "a": "adjective", "v": "verb"},
    "translate translatable tradurre traducibile": dict.fromkeys(_NO, "dnt"),
}


def traits_of(fields: Iterable[tuple[str, str]], traits: Traits = UNMARKED) -> Traits:
    """`traits`, with what these (label, value) pairs add.

    >>> traits_of([("Gender", "f"), ("Forbidden", "yes")])[:3] == (FORBIDDEN, None, True)
    True
    """
    for label, value in fields:
        name, meant = _meaning(label, value) or (None, None)
        if name and not (name == "status" and traits.status == FORBIDDEN):
            traits = traits._replace(**{name: meant})  # type: ignore[arg-type]
    return traits


@lru_cache(1 << 12)
def _meaning(label: str, value: str) -> tuple[str, object] | None:
    label, value = _plain(label), _plain(value).removesuffix("admnsts")
    if label in _MEANINGS and (value in _YES or value in _NO):
        return _MEANINGS[label] if value in _YES else None
    for labels, abbreviations in _ABBREVIATIONS.items():
        if value in abbreviations and any(word in label for word in labels.split()):
            return _MEANINGS[abbreviations[value]]
    return _MEANINGS.get(value)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())

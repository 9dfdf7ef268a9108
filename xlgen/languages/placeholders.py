"""What a program reads in a text, and a translation must therefore keep to the letter: `%s`, `{name}`, `<b>`, URLs."""

import re
from typing import NamedTuple

_PRINTF = r"""
    (?!(?<=\d)%-?[A-Za-z]{2})                                   # 100%cotton is a percentage
    %(?:\(\w[\w.\ -]*\)|\d+\$)?                                 # %(count)d  %1$s
    [-+\#0'_^]{0,5}(?:\*(?:\d+\$)?|[1-9]\d*)?(?:\.(?:\*(?:\d+\$)?|\d*))?
    (?:<PRI\w+>|(?:hh?|ll?|I32|I64|[Lqjzt])[diouxXeEfFgGaAcsn]|[A-Za-z@])
"""
_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_TAG = r"""</?[^\W_][\w:.-]*(?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*\s*/?>"""
_URL_END = r"""(?:[^\s<>"“”«»()]|\([^\s<>()]*\))*(?:[\w/=\#}]|\([^\s<>()]*\))"""
FIRST_MASK, _MASK_COUNT = 0xE000, 0x1900  # Unicode's private-use area
MASK = re.compile("[\ue000-\uf8ff]")

# It has no groups, so it can be joined into a tokeniser's pattern (with re.VERBOSE).
PLACEHOLDER = re.compile(
    rf"""
      %% | %[A-Z][A-Z_]{{3,}}(?:%(?!\w))?                       # %%  %PRODUCTNAME  %PATH%
    | %L(?:\d\d?|n) | {_PRINTF} | %\d\d?                        # Qt's %L1 and %1
    | (?<!\d)(?<!\d\ )%\ \d*(?:\.\d+)?l{{0,2}}[df](?![\w'’])      # % 5d, but not % d'acqua
    | [%$]?{_BRACES}                                            # {{0}}  {{{{name}}}}  ${{name}}
    | \$\(\w+\) | (?<!\w)\$[A-Za-z_]\w*\$?                      # $(ARG1)  $HOME
    | {_TAG} | &(?:[A-Za-z]\w+|\#\d+|\#x[0-9A-Fa-f]+);
    | (?<![\w-])--[A-Za-z](?:[\w-]*\w)?(?:=[\w/.:-]*\w)?        # --color=auto
    | (?<![\w~])~[as](?!\w)                                     # Scheme's ~a
    | (?<![^\s(\[|'"`“«])-[A-Za-z](?![\w-])                     # -v
    | (?<![\w.+-])(?:[A-Za-z][\w.+-]*://|www\.|mailto:){_URL_END}
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | (?<![\w:])\\[nt] | \\[nt](?![a-z])                        # a line break or tab, spelled out
    | {MASK.pattern}                                           # a mask, or an icon font's glyph
    """,
    re.VERBOSE,
)
_MAY_HOLD_ONE = re.compile(r"[%{$<&@~\\\ue000-\uf8ff]|(?<!\w)-|://|www\.")
# A program fills these in from left to right, and tags must stay nested.
_UNNUMBERED = re.compile(r"%(?![%({]|\d+\$|L?\d+$|[A-Z_]{4})|\{[:!}]|~")


class Masked(NamedTuple):
    """A text with one private-use character in the place of each of its `placeholders`."""

    text: str
    placeholders: list[str]

    def restore(self, translation: str) -> str:
        """Put the placeholders back, wherever their masks now stand."""
        if not self.placeholders:
            return translation
        return translation.translate(dict(enumerate(self.placeholders, FIRST_MASK)))


def find_placeholders(text: str) -> list[str]:
    """
    >>> find_placeholders("<b>%(count)d</b> of {total}, 50% off")
    ['<b>', '%(count)d', '</b>', '{total}']
    """
    return PLACEHOLDER.findall(text) if _MAY_HOLD_ONE.search(text) else []


def mask(text: str) -> Masked:
    r"""
    >>> mask("Copy %s to %s")
    Masked(text='Copy \ue000 to \ue001', placeholders=['%s', '%s'])
    """
    placeholders: list[str] = []

    def hide(found: re.Match[str]) -> str:
        placeholders.append(found[0])
        return chr(FIRST_MASK + len(placeholders) - 1)

    masked = PLACEHOLDER.sub(hide, text, _MASK_COUNT) if _MAY_HOLD_ONE.search(text) else text
    return Masked(masked, placeholders)


def is_mask(token: str) -> bool:
    return bool(MASK.fullmatch(token))


def keeps_placeholders(source: str, translation: str) -> bool:
    """Whether a program can use the translation in place of the source.

    Each placeholder must be there as often. `%1$s`, `%2` and `{name}` may move; `%s`, `{}` and tags keep their order.
    """
    wanted, found = find_placeholders(source), find_placeholders(translation)
    return wanted == found or (sorted(wanted) == sorted(found) and _in_fixed_order(wanted) == _in_fixed_order(found))


def _in_fixed_order(placeholders: list[str]) -> tuple[list[str], list[str]]:
    return list(filter(_UNNUMBERED.match, placeholders)), [tag for tag in placeholders if tag.startswith("<")]

"""Lines of a Moses phrase table."""

from collections.abc import Iterable

# Moses takes the logarithm of each score, so none may be zero.
MIN_SCORE = 1e-12

_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;", "[": "&#91;", "]": "&#93;"}
)


def moses_line(source: str, target: str, scores: Iterable[float], alignment: Iterable[tuple[int, int]]) -> str:
    """`source ||| target ||| p(s|t) lex(s|t) p(t|s) lex(t|s) ||| alignment`, escaped as Moses' tokeniser does."""
    numbers = " ".join([f"{max(score, MIN_SCORE):.4g}" for score in scores])
    links = " ".join([f"{i}-{j}" for i, j in sorted(alignment)])
    return f"{source.translate(_ESCAPES)} ||| {target.translate(_ESCAPES)} ||| {numbers} ||| {links}\n"

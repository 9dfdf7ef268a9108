"""Lines of a Moses phrase table, in the tokens of Moses' tokeniser."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

Link = tuple[int, int]

# Moses takes the logarithm of each score, so none may be zero.
MIN_SCORE = 1e-12

_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;", "[": "&#91;", "]": "&#93;"}
)
_PLAIN_WORDS = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ -]*")


class Tokens(NamedTuple):
    """`of_word` holds the token numbers of each word, as split at spaces: [[0], [1, 2]] for `qualità dell' acqua`."""

    texts: list[str]
    of_word: list[list[int]]

    def main(self, word: int) -> list[int]:
        """A word's tokens but for its punctuation and what an apostrophe joins to it."""
        words = [token for token in self.of_word[word] if any(map(str.isalnum, self.texts[token]))]
        clitics = self.clitics(word)
        return [token for token in words if token not in clitics] or words or self.of_word[word]

    def clitics(self, word: int) -> list[int]:
        """`dell'` and `'s`. A curly apostrophe is a token of its own, and the same words count as clitics beside it."""
        tokens = self.of_word[word]
        for place, token in enumerate(tokens[1:-1], 1):
            if self.texts[token] in "’'":
                return tokens[place + 1 : place + 2] if self.texts[token + 1] == "s" else tokens[place - 1 : place]
        has_apostrophe = (token for token in tokens if "'" in self.texts[token] and len(self.texts[token]) > 1)
        return list(has_apostrophe) if len(tokens) > 1 else []


def moses_line(
    source: str, target: str, scores: Iterable[float], links: Iterable[Link], languages: tuple[str, str]
) -> str:
    """`source ||| target ||| p(s|t) lex(s|t) p(t|s) lex(t|s) ||| alignment`. `links` join words split at spaces."""
    if not (_PLAIN_WORDS.fullmatch(source) and _PLAIN_WORDS.fullmatch(target)):
        sides = tokenise(source, languages[0]), tokenise(target, languages[1])
        links = link_tokens(*sides, list(links))
        source, target = (" ".join(side.texts).translate(_ESCAPES) for side in sides)
    numbers = " ".join([f"{max(score, MIN_SCORE):.4g}" for score in scores])
    alignment = " ".join([f"{i}-{j}" for i, j in sorted(links)])
    return f"{source} ||| {target} ||| {numbers} ||| {alignment}\n"


def tokenise(text: str, language: str) -> Tokens:
    words = text.split()
    if _PLAIN_WORDS.fullmatch(text):
        return Tokens(words, [[number] for number in range(len(words))])
    texts = _tokeniser(language).tokenize(text, escape=False)
    # The tokeniser only adds spaces, so counting characters tells which word a token is from.
    word_at = [number for number, word in enumerate(words) for _ in word]
    of_word: list[list[int]] = [[] for _ in words]
    offset = 0
    for number, token in enumerate(texts):
        of_word[word_at[min(offset, len(word_at) - 1)]].append(number)
        offset += len(token)
    return Tokens(texts, of_word)


def link_tokens(source: Tokens, target: Tokens, links: list[Link]) -> set[Link]:
    """Links between tokens, from links between words.

    In `quality of the water` -> `qualità dell' acqua`, both `of` and `water` are linked to the word `dell'acqua`:
    the last takes `acqua`, and `of` takes `dell'`. Punctuation is linked to the same mark on the other side.
    """
    last_source = {j: i for i, j in sorted(links)}
    last_target = dict(sorted(links))
    linked = {
        (source_token, target_token)
        for i, j in links
        for source_token in (j != last_target[i] and source.clitics(i)) or source.main(i)
        for target_token in (i != last_source[j] and target.clitics(j)) or target.main(j)
    }
    free_marks: dict[str, list[int]] = defaultdict(list)
    for token in sorted(set(range(len(target.texts))) - {j for _, j in linked}):
        free_marks[target.texts[token]].append(token)
    for token in sorted(set(range(len(source.texts))) - {i for i, _ in linked}):
        if not source.texts[token].isalnum() and (same := free_marks[source.texts[token]]):
            linked.add((token, same.pop(0)))
    return linked


@cache
def _tokeniser(language: str) -> Any:
    from sacremoses import MosesTokenizer  # a quarter of a second, which a table of plain words is spared

    return MosesTokenizer(language)

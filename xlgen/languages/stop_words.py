"""Words that make a noun phrase no term: the adjective of `other files`, and the head of `list of files`."""

import tomllib

from xlgen.languages.grammar import DATA


class StopWords:
    """From `data/CODE.terms.toml`. A language without that file has none."""

    def __init__(self, code: str) -> None:
        file = DATA / f"{code}.terms.toml"
        lists = tomllib.loads(file.read_text("utf-8")) if code.isalpha() and file.is_file() else {}
        self.vague_adjectives = frozenset(lists.get("vague_adjectives", "").split())
        self.light_nouns = frozenset(lists.get("light_nouns", "").split())
        self.gerund_endings = tuple(lists.get("gerund_endings", "").split())
        self.privatives = frozenset(lists.get("privatives", "").split())
        self.privative_endings = tuple(lists.get("privative_endings", "").split())
        # Each noun that is part of a preposition, with the prepositions that open those.
        self.linking_nouns: dict[str, set[str]] = {}
        for preposition, nouns in lists.get("linking_nouns", {}).items():
            for noun in nouns.split():
                self.linking_nouns.setdefault(noun, set()).add(preposition)

"""Parts of speech, and the cells of a paradigm."""

TAGS = ("NOUN", "ADJ", "VERB", "ADV", "PART", "PROPN", "DET", "ADP", "AUX", "PRON", "CONJ", "NUM", "PUNCT")
# PART is a participle, which is an adjective when it stands beside a noun.
NOUN, ADJ, VERB, ADV, PART, PROPN, DET, ADP, AUX, PRON, CONJ, NUM, PUNCT = range(len(TAGS))

# A cell is 2 * feminine + plural. A set of cells is a bit mask.
CELLS = range(4)
ALL_CELLS = 0b1111
PLURAL_CELLS = 0b1010
FEMININE_CELLS = 0b1100

# Universal, Penn and TreeTagger tags, by their start. The first match wins.
_FOREIGN_TAGS = {
    "PROPN": PROPN, "NNP": PROPN, "NP": PROPN, "NUM": NUM, "CD": NUM, "N": NOUN, "ADJ": ADJ, "JJ": ADJ, "ADV": ADV,
    "RB": ADV, "ADP": ADP, "IN": ADP, "TO": ADP, "PRE": ADP, "AUX": AUX, "MD": AUX, "PART": AUX, "V": VERB, "DET": DET,
    "DT": DET, "ART": DET, "PRP$": DET, "PR": PRON, "W": PRON, "CC": CONJ, "SCONJ": CONJ, "CON": CONJ, "PUN": PUNCT,
}  # fmt: skip


def tag_named(name: str) -> int | None:
    """The tag that a corpus means by `name`, if it is one that xlgen tells apart."""
    return next((tag for start, tag in _FOREIGN_TAGS.items() if name.upper().startswith(start)), None)

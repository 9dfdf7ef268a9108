"""WordNet 3.0 and another language's wordnets linked to it, as laid out in nltk_data."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from xlgen.languages.tags import ADJ, ADV, NOUN, VERB

POS = {"n": NOUN, "a": ADJ, "s": ADJ, "v": VERB, "r": ADV}
SENSE_TYPES = dict(zip("12345", "nvara", strict=True))
ITALIAN_VOTES = {
    "omw-1.4/ita/wn-data-ita.tab": 1.0,
    "omw-1.4/iwn/wn-data-ita.tab": 0.6,
    "extended_omw/wikt/wn-wikt-ita.tab": 2.0,
    "extended_omw/cldr/wn-cldr-ita.tab": 1.0,
}
WORD = re.compile(r"[^\W\d_]{2,}([- '][^\W\d_]+){0,3}")


class Wordnets:
    """Synsets are named like `02084071-n`. `votes` weighs each file of the other language."""

    def __init__(self, corpora: Path, votes: dict[str, float] = ITALIAN_VOTES):
        self.english = {}
        self.pertains_to = []  # (adjective synset, noun synset)
        for name in ("noun", "adj", "verb", "adv"):
            for line in lines(corpora / f"wordnet/data.{name}"):
                self._read_synset(line.partition("|")[0].split())
        self.senses = {}  # (lower-case lemma, synset): (rank, count in SemCor)
        for line in lines(corpora / "wordnet/index.sense"):
            key, offset, rank, count = line.split()
            lemma, _, details = key.partition("%")
            self.senses[lemma.replace("_", " "), f"{offset}-{SENSE_TYPES[details[0]]}"] = int(rank), int(count)
        self.linked = defaultdict(Counter)
        for file, vote in votes.items():
            for synset, lemma in linked_lemmas(corpora / file):
                self.linked[synset][lemma] += vote
        self.wiktionary_headwords = set(linked_lemmas(corpora / "extended_omw/wikt/wn-wikt-eng.tab"))
        self.places_and_dates = {lemma for _, lemma in linked_lemmas(corpora / "extended_omw/cldr/wn-cldr-eng.tab")}

    def _read_synset(self, fields):
        synset = f"{fields[0]}-{fields[2].replace('s', 'a')}"
        end = 4 + 2 * int(fields[3], 16)
        lemmas = (word.partition("(")[0].replace("_", " ") for word in fields[4:end:2])
        self.english[synset] = [lemma for lemma in lemmas if WORD.fullmatch(lemma)]
        for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4):
            symbol, offset, pos = fields[start : start + 3]
            if symbol in "\\+" and pos == "n" and synset.endswith("a") and (symbol == "\\" or fields[1] == "01"):
                self.pertains_to.append((synset, f"{offset}-n"))


def lines(path):
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(("  ", "#")))


def linked_lemmas(path):
    for line in lines(path):
        synset, kind, lemma, *_ = line.split("\t") + ["", ""]
        if kind.endswith("lemma") and WORD.fullmatch(lemma := lemma.replace("_", " ").strip()):
            yield synset.replace("-s", "-a"), lemma

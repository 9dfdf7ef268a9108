"""Write the inputs of experiments/en-es.toml into a folder, from nltk_data; see docs/new-languages.md."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import typer
from cess import conllu_lines
from pairs import dictionary_rows, participle_pairs, weighted_pairs
from sentence_pairs import pair_sentences
from wordfreq import get_frequency_dict
from wordnets import Wordnets

from xlgen.languages.grammar import DATA
from xlgen.languages.lexeme import read_lexemes
from xlgen.languages.tags import NOUN, PART

VOTES = {
    "omw-1.4/mcr/wn-data-spa.tab": 1.0,
    "extended_omw/wikt/wn-wikt-spa.tab": 2.0,
    "extended_omw/cldr/wn-cldr-spa.tab": 1.0,
}
PARTICIPLES = {True: {"ar": "ante", "er": "iente", "ir": "iente"}, False: {"ar": "ado", "er": "ido", "ir": "ido"}}
ACTION_NOUNS = ("ación", "amiento", "imiento", "ición")


def main(nltk_corpora: Path, data_dir: Path) -> None:
    data_dir.mkdir(parents=True, exist_ok=True)
    wordnets = Wordnets(nltk_corpora, VOTES)
    rows = dictionary(wordnets)
    translations = defaultdict(list)
    for source, target, *_, weight in (row.split("\t") for row in rows):
        if float(weight) >= 0.5:
            translations[source.lower()].append(target.lower())
    files = {"en-es.wordnets.tsv": rows, "cess.es.conllu": conllu_lines(nltk_corpora / "cess_esp")}
    files |= {"news.es": news(nltk_corpora / "conll2002"), "brown.en": brown(nltk_corpora / "brown")}
    files |= europarl(nltk_corpora / "europarl_raw", translations)
    for name, lines in files.items():
        (data_dir / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def dictionary(wordnets: Wordnets) -> list[str]:
    english, spanish = list(read_lexemes(DATA / "en.lexicon.tsv.xz")), get_frequency_dict("es")
    pairs = weighted_pairs(wordnets)
    participles = {lexeme.lemma for lexeme in english if lexeme.pos == PART}
    pairs.update(participle_pairs(pairs, participles, spanish, PARTICIPLES, ACTION_NOUNS))
    spellings = {form for lexeme in english for form in lexeme.cells_by_form()}
    # Training finds the paradigm of a noun of several words, but not that of such an adjective.
    pairs = {pair: weight for pair, weight in pairs.items() if " " not in pair[1] or pair[2:] == (NOUN, NOUN)}
    return dictionary_rows(pairs, spellings.__contains__, lambda term: all(word in spanish for word in term.split()))


def news(folder: Path) -> Iterable[str]:
    """The Spanish newswire of CoNLL-2002, without its tags."""
    for file in sorted(folder.glob("esp.*")):
        for sentence in file.read_text("latin-1").split("\n\n"):
            yield " ".join(row.split()[0] for row in sentence.splitlines() if row.strip())


def brown(folder: Path) -> Iterable[str]:
    for file in sorted(folder.glob("c[a-r][0-9][0-9]")):
        for line in filter(str.strip, file.read_text("latin-1").splitlines()):
            yield " ".join(token.rpartition("/")[0] for token in line.split())


def europarl(folder: Path, translations: Mapping[str, Sequence[str]]) -> dict[str, Iterable[str]]:
    """The debates are not aligned by line. Sentences that find no partner go into a file of their own."""
    files: dict[str, list[str]] = defaultdict(list)
    for day in sorted({file.stem for name in ("english", "spanish") for file in (folder / name).iterdir()}):
        paths = {"en": folder / "english" / f"{day}.en", "es": folder / "spanish" / f"{day}.es"}
        sides = [path.read_text("utf-8").splitlines() if path.exists() else [] for path in paths.values()]
        pairs = pair_sentences(*sides, translations) if all(sides) else []
        for side, (code, lines) in enumerate(zip(paths, sides, strict=True)):
            paired = {pair[side] for pair in pairs}
            for number, line in enumerate(lines):
                files[f"europarl.{code}" if number in paired else f"europarl-unpaired.{code}"].append(line)
    return dict(files)


if __name__ == "__main__":
    typer.run(main)

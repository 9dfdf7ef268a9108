"""How much `--domain` raises agreement with a manual's own terms, on Debian's `debian-reference-en` and `-it`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import xlgen
from xlgen.formats.documents import read_paragraphs
from xlgen.languages.tokens import key_of


def main(manual: Path = Path("/usr/share/debian-reference")):
    english, italian = (sorted(manual.glob(f"ch*.{code}.html")) for code in ("en", "it"))
    # Terms and their check come from the even chapters. The odd ones are a domain text that is not their translation.
    terms = [term.text for term in xlgen.find_terms(xlgen.load(), english[1::2]) if " " in term.text][:500]
    wording = f" {' '.join(key_of(text) for file in italian[1::2] for text in read_paragraphs(file))} "
    for label, files in (("no domain", []), ("the other chapters", italian[::2]), ("the whole manual", italian)):
        with TemporaryDirectory() as folder:
            for file in files:
                Path(folder, file.name).write_bytes(file.read_bytes())
            results = xlgen.load(domain=folder if files else None).translate_many(terms)
        agreeing = sum(bool(result.best) and f" {key_of(result.best.text)} " in wording for result in results)
        print(f"{label}: {agreeing / len(terms):.3f} of {len(terms)} terms")


if __name__ == "__main__":
    typer.run(main)

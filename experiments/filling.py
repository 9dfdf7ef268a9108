"""Check `xlgen fill` against the programs that read its output, and time it.

python experiments/filling.py catalogues /usr/share/locale/it/LC_MESSAGES/{coreutils,gtk20,git}.mo
python experiments/filling.py workbook      # needs LibreOffice
python experiments/filling.py speed 100000
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import openpyxl
import polib
from benchmark.inputs import draw_phrases
from openpyxl.chart import BarChart, Reference
from translate.convert import po2xliff
from translate.storage import po, xliff

import xlgen
from xlgen.languages.placeholders import keeps_placeholders

XLGEN = [sys.executable, "-m", "xlgen"]


def check_catalogue(compiled: Path, folder: Path) -> None:
    """Empty a compiled catalogue, fill it as PO and as XLIFF, and compile it again with no fuzzy mark."""
    empty, filled = folder / "empty.po", folder / "filled.po"
    subprocess.run(["msgunfmt", compiled, "-o", empty], check=True)
    catalogue = polib.pofile(empty)
    for entry in catalogue:
        entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
        # Compiling drops the flags, without which msgfmt would not compare directives.
        entry.flags = ["c-format"] if "%" in entry.msgid + entry.msgid_plural else []
    catalogue.save(empty)
    report = xlgen.fill(xlgen.load(), empty, filled)
    catalogue = polib.pofile(filled)
    drafts = catalogue.fuzzy_entries()
    changed = sum(
        not keeps_placeholders(entry.msgid_plural or entry.msgid, entry.msgstr or entry.msgstr_plural[1])
        for entry in drafts
    )
    for entry in drafts:
        entry.flags.remove("fuzzy")
    catalogue.save(filled)
    errors = subprocess.run(["msgfmt", "--check", filled, "-o", folder / "it.mo"]).returncode
    print(f"{compiled.stem}: {report} msgfmt exits with {errors}; {changed} with other placeholders.")

    (folder / "empty.xlf").write_bytes(po2xliff.po2xliff().convertstore(po.pofile.parsefile(str(empty))))
    report = xlgen.fill(xlgen.load(), folder / "empty.xlf", folder / "filled.xlf")
    units = xliff.xlifffile.parsestring((folder / "filled.xlf").read_bytes()).units
    targets = sum(len(unit.xmlelement.findall(".//{*}target[@state-qualifier]")) for unit in units)
    print(f"  as XLIFF: filled {report.filled}; translate-toolkit reads {len(units)} units, with {targets} drafts.")


def check_workbook(folder: Path) -> None:
    """Fill a workbook that LibreOffice saved, and have it print the result."""
    workbook, chart = openpyxl.Workbook(), BarChart()
    for row in [["code", "Name", "n"], ["007", "Red wine", 2], ["008", "dull spring table", "=C2*2"]]:
        workbook.active.append(row)
    chart.add_data(Reference(workbook.active, 3, 2, 3, 3))
    workbook.active.add_chart(chart, "H1")
    workbook.save(folder / "stock.xlsx")
    convert = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*convert, "xlsx", "--outdir", folder / "saved", folder / "stock.xlsx"], check=True)
    xlgen.fill(xlgen.load(), folder / "saved" / "stock.xlsx", folder / "filled.xlsx", "Name")
    for format in ("csv", "fods"):
        subprocess.run([*convert, format, "--outdir", folder, folder / "filled.xlsx"], check=True)
    opened = (folder / "filled.fods").read_text()
    print((folder / "filled.csv").read_text(), f"chart: {'<chart:chart' in opened}; colour: {'#ffeb9c' in opened}")


def time_sheets(size: int, folder: Path) -> None:
    """Processor time, on distinct phrases of the kind that is quickest to translate."""
    phrases = map(str.capitalize, draw_phrases("en", "A N", size))
    rows = [["code", "Name", "price", "stock"], *([f"{at:07}", text, at / 8, at] for at, text in enumerate(phrases))]
    with (folder / "in.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(folder / "in.xlsx")
    start = time.process_time()
    openpyxl.load_workbook(folder / "in.xlsx").save(folder / "copy.xlsx")
    round_trip = time.process_time() - start
    column = _seconds("translate", "--input", folder / "in.csv")
    text, book = (_seconds("fill", folder / f"in.{kind}", "-o", folder / f"out.{kind}") for kind in ("csv", "xlsx"))
    print(f"translating the column {column:.1f} s; openpyxl's load and save {round_trip:.1f} s")
    print(f"CSV {text:.1f} s, {text / column:.2f} times the first")
    print(f"XLSX {book:.1f} s, {book / (column + round_trip):.2f} times their sum")


def _seconds(*arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*XLGEN, *map(str, arguments), "--column", "Name"], check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    job, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        if job == "catalogues":
            for argument in arguments:
                check_catalogue(Path(argument), Path(scratch))
        elif job == "workbook":
            check_workbook(Path(scratch))
        else:
            time_sheets(int(arguments[0]), Path(scratch))

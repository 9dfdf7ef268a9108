"""`xlgen sentences`: grammars, and sentence translation from learned constructions."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

import xlgen
from xlgen.cli.options import Encoding, Scheduler, language_code
from xlgen.cli.printing import print_lines
from xlgen.documents.listing import json_line
from xlgen.errors import XlgenError

if TYPE_CHECKING:
    from xlgen.sentences.results import SentenceResult

app = typer.Typer(help="Learn to translate the sentences of one narrow domain.", no_args_is_help=True)
_log = logging.getLogger("xlgen")

Model = Annotated[str, Option("--model", metavar="DIR", help="A folder that `sentences train` wrote.")]
Source = Annotated[str, Option("--source", metavar="FILE", help="Source sentences, one a line.")]
Target = Annotated[str, Option("--target", metavar="FILE", help="Their translations, one a line.")]
Method = Annotated[Literal["best", "paper"], Option("--method", help="All the evidence, or the paper's method alone.")]
Backoff = Annotated[
    str | None, Option("--backoff", metavar="bundled|DIR", help="A phrase model for words that training never saw.")
]
Language = Annotated[
    str | None,
    Option("--from", metavar="CODE", callback=language_code, help="The source language, if --backoff cannot tell."),
]
# ADIOS's settings.
_ETA = Option(help="The ratio that counts as a drop.")
_ALPHA = Option(help="The significance level of a drop.")
_WIDTH = Option(metavar="L", help="The context window in which classes are found.")
_OMEGA = Option(help="The overlap at which a class is reused.")
_MODE = Option(help="Rewire everywhere (A), or only where significant (B).")
_GUARD = Option(help="Keep in a class only members whose sentences are alike.")


@app.command()
def grammar(
    corpus: Annotated[str, Argument(metavar="CORPUS", help="A sentence a line; - is standard input.")],
    learners: Annotated[int, Option(metavar="N", min=1, max=200, help="Learners, whose grammars are pooled.")] = 1,
    output: Annotated[str | None, Option(metavar="FILE", help="Write the grammar as a PCFG that NLTK loads.")] = None,
    eta: Annotated[float, _ETA] = 0.9,
    alpha: Annotated[float, _ALPHA] = 0.01,
    width: Annotated[int, _WIDTH] = 5,
    omega: Annotated[float, _OMEGA] = 0.65,
    mode: Annotated[Literal["A", "B"], _MODE] = "A",
    guard: Annotated[bool, _GUARD] = True,
    generate: Annotated[int, Option(metavar="N", min=0, help="Print N generated sentences instead.")] = 0,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Print the patterns and equivalence classes that ADIOS finds in a corpus."""
    from xlgen.formats.parallel import read_sentences
    from xlgen.formats.streams import check_output
    from xlgen.parallel.executors import open_executor

    if output:
        check_output(output, [corpus])
    lines = read_sentences(corpus, encoding)
    with open_executor(scheduler) as executor:
        cohort = xlgen.learn_grammar(
            lines, learners, executor, eta=eta, alpha=alpha, width=width, omega=omega, mode=mode, guard=guard
        )
    _log.info(f"Found {len(cohort.grammar.patterns):,} patterns and {len(cohort.grammar.classes):,} classes.")
    if output:
        cohort.write_pcfg(output)
    if output != "-":
        print_lines(f"{line}\n" for line in (cohort.generate(generate) if generate else cohort.describe()))


@app.command()
def train(
    source: Source,
    target: Target,
    output: Annotated[str, Option(metavar="DIR", help="The model folder to write.")],
    dev_source: Annotated[str | None, Option(metavar="FILE", help="Other source sentences, to tune on.")] = None,
    dev_target: Annotated[str | None, Option(metavar="FILE", help="Their translations.")] = None,
    dictionary: Annotated[str | None, Option(metavar="FILE", help="A source word and a translation a row.")] = None,
    window: Annotated[int, Option(metavar="N", min=0, help="A translation may be up to N lines out of place.")] = 0,
    learners: Annotated[
        int | None, Option(metavar="N", min=0, max=50, help="ADIOS learners for each language; 2 to 10 by its size.")
    ] = None,
    eta: Annotated[float | None, _ETA] = None,
    alpha: Annotated[float | None, _ALPHA] = None,
    width: Annotated[int | None, _WIDTH] = None,
    omega: Annotated[float | None, _OMEGA] = None,
    mode: Annotated[Literal["A", "B"] | None, _MODE] = None,
    guard: Annotated[bool, _GUARD] = False,
    relax: Annotated[bool, Option("--relax", help="Smooth the distance spectra, for sparse text.")] = False,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Learn a translator from sentence pairs.

    Unless given, ADIOS's --alpha and --width are chosen on held-out sentences.
    """
    from xlgen.formats.dictionary import read_dictionary
    from xlgen.formats.parallel import read_parallel, read_sentences
    from xlgen.model.folder import check_replaceable
    from xlgen.parallel.executors import open_executor
    from xlgen.sentences.model import KIND

    if (dev_source is None) != (dev_target is None):
        raise XlgenError("--dev-source and --dev-target go together. Give both, or neither.")
    check_replaceable(output, KIND)
    if window:
        text = read_sentences(source, encoding), read_sentences(target, encoding)
    else:
        text = read_parallel(source, target, encoding)
    dev = read_parallel(dev_source, dev_target, encoding) if dev_source and dev_target else None
    entries = read_dictionary(dictionary, encoding) if dictionary else []
    settings = {"eta": eta, "alpha": alpha, "width": width, "omega": omega, "mode": mode, "guard": guard}
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    with open_executor(scheduler) as executor:
        translator = xlgen.train_sentences(
            *text, dev, entries, window, learners, relax=relax, executor=executor, **given
        )
    translator.save(output)
    report = translator.report
    _log.info(f"Wrote {report['rules']:,} rules to {output}.")
    if "held_out" in report:
        _log.info(
            f"Held out: {report['held_out_exact']:.1%} exact; perplexity {report['held_out_perplexity']:.2f} "
            f"structural, {report['held_out_kneser_ney_perplexity']:.2f} Kneser-Ney."
        )


@app.command()
def translate(
    model: Model,
    sentences: Annotated[list[str] | None, Argument(metavar="[SENTENCE]...", help="Each in quotes.")] = None,
    input: Annotated[
        str | None, Option("--input", "-i", metavar="FILE", help="A sentence a line; - is standard input.")
    ] = None,
    backoff: Backoff = None,
    language: Language = None,
    method: Method = "best",
    top: Annotated[int, Option(metavar="K", min=1, help="Translations for each line, with confidences.")] = 1,
    explain: Annotated[bool, Option("--explain", help="Add the confidence and the constructions used.")] = False,
    format: Annotated[Literal["text", "jsonl"], Option(help="How to print the results.")] = "text",
    encoding: Encoding = None,
) -> None:
    """Print one line for each sentence. Words that stay untranslated are named on standard error."""
    from dataclasses import asdict

    from xlgen.formats.streams import name_of
    from xlgen.formats.text import read_lines

    if bool(sentences) == (input is not None):
        raise XlgenError("Give either sentences or --input FILE (- is standard input).")
    lines = list(read_lines(input, encoding)) if input is not None else sentences or []
    translator = xlgen.load_sentences(model, backoff, language)
    name = name_of(input) if input else "The input"
    results = _flag_copies(translator.translate_many(lines, top, method, explain, name))
    print_lines(json_line(asdict(each)) if format == "jsonl" else _text(each, top > 1 or explain) for each in results)


@app.command()
def evaluate(
    model: Model,
    source: Source,
    target: Target,
    backoff: Backoff = None,
    language: Language = None,
    method: Method = "best",
    tokenize: Annotated[str, Option(metavar="NAME", help="sacrebleu's tokenizer for BLEU, such as 13a.")] = "none",
    encoding: Encoding = None,
) -> None:
    """Score a model by BLEU, chrF and perplexity."""
    from xlgen.formats.parallel import read_parallel

    text = read_parallel(source, target, encoding)
    translator = xlgen.load_sentences(model, backoff, language)
    print_lines([f"{xlgen.evaluate_sentences(translator, *text, method, tokenize, source)}\n"])


@app.command()
def rules(
    model: Model,
    method: Method = "best",
    top: Annotated[int | None, Option(metavar="K", min=1, help="Print only the first K.")] = None,
) -> None:
    """Print a model's rules, the best supported first."""
    print_lines(f"{rule}\n" for rule in islice(xlgen.load_sentences(model).rules(method), top))


def _flag_copies(results: Iterable["SentenceResult"]) -> Iterator["SentenceResult"]:
    for number, result in enumerate(results, 1):
        if result.best.copied:
            _log.warning(f"line {number}: unknown, so copied: {', '.join(map(repr, result.best.copied))}")
        yield result


def _text(result: "SentenceResult", is_detailed: bool) -> str:
    fields = []
    for translation in result.translations:
        fields.append(translation.text)
        if is_detailed and translation.text:
            fields.append("-" if translation.confidence is None else f"{translation.confidence:.3f}")
        if translation.constructions:
            fields.append(" | ".join(map(str, translation.constructions)))
    return "\t".join(fields) + "\n"

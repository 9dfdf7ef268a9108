"""Scoring a sentence model against reference translations."""

import logging
from dataclasses import dataclass

from sacrebleu.metrics import BLEU, CHRF

from xlgen.errors import XlgenError
from xlgen.sentences.bitext import Lines, check_lengths
from xlgen.sentences.lm.structural import perplexities
from xlgen.sentences.text.masks import mask_pairs
from xlgen.sentences.text.style import lower_openings
from xlgen.sentences.translator import SentenceMethod, SentenceTranslator

TOKENIZERS = ("none", "13a", "intl", "char", "zh")


@dataclass(frozen=True)
class SentenceScores:
    """`exact` is the share of translations equal to their reference but for case, which `confidence` should match.

    `copied` is the share with a word left untranslated. The perplexities are those of the references, per token.
    """

    sentences: int
    bleu: float
    bleu_signature: str
    chrf: float
    chrf_signature: str
    exact: float
    confidence: float | None
    copied: float
    perplexity: float
    kneser_ney_perplexity: float

    def __str__(self) -> str:
        confidence = "" if self.confidence is None else f" (mean confidence {self.confidence:.1%})"
        return (
            f"BLEU {self.bleu:.2f}  {self.bleu_signature}\n"
            f"chrF {self.chrf:.2f}  {self.chrf_signature}\n"
            f"{self.sentences} sentences: {self.exact:.1%} exact{confidence}, {self.copied:.1%} with copied words\n"
            f"perplexity {self.perplexity:.2f} structural, {self.kneser_ney_perplexity:.2f} Kneser-Ney"
        )


def evaluate_sentences(
    translator: SentenceTranslator,
    sources: Lines,
    references: Lines,
    method: SentenceMethod = "best",
    tokenize: str = "none",
    name: str = "The input",
) -> SentenceScores:
    """`tokenize` is sacrebleu's tokenizer for BLEU. A pair with an empty side is skipped and counted."""
    check_lengths(sources, references)
    if tokenize not in TOKENIZERS:
        raise XlgenError(f"There is no tokenizer {tokenize!r}. Choose one of {', '.join(TOKENIZERS)}.")
    results = zip(translator.translate_many(sources, method=method, name=name), references, strict=True)
    scored = [(result, line.strip()) for result, line in results if result.source.strip() and line.strip()]
    pairs = [(result.best, line) for result, line in scored]
    if not pairs:
        raise XlgenError("No pair has text on both sides. Give a sentence and its translation on each line.")
    if len(pairs) < len(sources):
        logging.getLogger("xlgen").warning(f"Skipped {len(sources) - len(pairs)} pair(s) with an empty side.")
    best, kept = zip(*pairs, strict=True)
    texts, bleu, chrf = [each.text for each in best], BLEU(tokenize=tokenize, force=True), CHRF()
    target, language_model = translator.model.target, translator.model.paper.language_model
    _, masked = mask_pairs([result.source for result, _ in scored], kept)
    encoded = [target.vocabulary.encode(target.tokenizer.split(line)) for line in lower_openings(masked)]
    return SentenceScores(
        len(pairs),
        bleu.corpus_score(texts, [kept]).score,
        str(bleu.get_signature()),
        chrf.corpus_score(texts, [kept]).score,
        str(chrf.get_signature()),
        sum(each.text.lower().split() == line.lower().split() for each, line in pairs) / len(pairs),
        None if method == "paper" else sum(each.confidence for each in best) / len(pairs),
        sum(bool(each.copied) for each in best) / len(pairs),
        *perplexities(language_model.token_chances(encoded), language_model.share),
    )

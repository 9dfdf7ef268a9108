"""What `xlgen align` reports."""

from dataclasses import dataclass

# Below this P@10 above chance, an alignment is of no use.
MIN_PRECISION = 0.15
MIN_CALIBRATION_WORDS = 50


@dataclass(frozen=True)
class AlignmentReport:
    """`precision` is P@1, 5 and 10 by CSLS alone, on `held_out` source words that the measured map has not seen."""

    method: str
    source_words: int
    target_words: int
    entries: int
    seed_pairs: int
    guessed_pairs: int
    learned_pairs: int
    is_confirmed: bool  # False if self-learning reached a different dictionary in every search.
    held_out: int
    precision: dict[int, float]

    @property
    def coverage(self) -> float:
        """The share of the dictionary's entries that have a vector on both sides."""
        return self.seed_pairs / self.entries if self.entries else 0.0

    @property
    def failed(self) -> bool:
        # One lucky word among a handful would pass the usual test.
        is_doubtful = not self.is_confirmed and self.held_out < MIN_CALIBRATION_WORDS
        return self.precision[10] < min((0.5 if is_doubtful else MIN_PRECISION) + 10 / self.target_words, 1)

    def __str__(self) -> str:
        rows = {"method": self.method, "vocabulary": f"{self.source_words:,} source, {self.target_words:,} target"}
        if self.entries:
            rows["seed pairs used"] = f"{self.seed_pairs:,} of {self.entries:,} (coverage {self.coverage:.1%})"
        if self.learned_pairs:
            rows["self-learning"] = (
                f"{self.learned_pairs:,} pairs from {self.seed_pairs:,} listed and {self.guessed_pairs:,} guessed"
            )
        if not self.is_confirmed:
            rows["self-learning"] += ", but its searches did not agree"
        rows["held out"] = f"{self.held_out:,} {'dictionary words' if self.entries else 'guessed pairs'}"
        rows |= {f"P@{k}": f"{share:.3f}" for k, share in self.precision.items()}
        if not self.entries:
            rows["note"] = "with no dictionary, P@k is only a sign of life, and confidences are not calibrated"
        elif self.held_out < MIN_CALIBRATION_WORDS:
            rows["note"] = "with so few held-out words, P@k is rough, and confidences are not calibrated"
        return "\n".join(f"{label:<17}{value}" for label, value in rows.items())

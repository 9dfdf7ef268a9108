"""How few word pairs can still align two spaces."""

from xlgen.errors import XlgenError

FEWEST_SEEDS = 20


def check_seeds(count: int) -> None:
    if count < FEWEST_SEEDS:
        raise XlgenError(
            f"Only {count} dictionary pairs occur often enough in both corpora, and {FEWEST_SEEDS} are needed. "
            "Check that the dictionary runs from source to target, or add pairs or text."
        )

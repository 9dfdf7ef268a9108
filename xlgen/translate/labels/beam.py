"""How much of the search for a label's translation is kept."""

from typing import NamedTuple


class LabelBeam(NamedTuple):
    """Margins are in log odds behind the best of a span, and the numbers hold for one span too.

    `final` is for the span that is the whole label, whose runners-up are given and shape the confidence.
    """

    margin: float = 5.5
    promise_margin: float = 6.5  # before the words at the seams are scored
    options: int = 10  # for one pattern
    joins: int = 5
    steps: int = 24
    final_steps: int = 48
    pieces: int = 6
    final_pieces: int = 20
    rank_product: int = 6  # in a join, the second best of one side meets the three best of the other

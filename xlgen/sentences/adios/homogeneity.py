"""A guard against classes that break agreement. It is an addition to the published algorithm.

A window of L symbols cannot see that `believe` and `believes` follow different subjects, and once both are rewired
into one pattern the difference is lost. So the whole sentences in which each filler occurs are compared first.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from xlgen.corpus.vocabulary import Sentence

NEAR = 3  # Words this close count by their exact position too.
LOG_LEVEL = math.log(1e-4)  # Strict, since every word of the context is a test.

Use = tuple[int, Sentence, int, int]  # A filler, its sentence, and the words [start, end) that it stands for.


def interchangeable(uses: Iterable[Use], own: int) -> frozenset[int]:
    """The fillers that cannot be told from `own`: no context is common with one and never seen with the other."""
    totals: Counter[int] = Counter()
    contexts: defaultdict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for filler, sentence, start, end in uses:
        totals[filler] += 1
        contexts[filler].update(
            {
                *((-NEAR - 1, word) for word in sentence[:start]),
                *((NEAR + 1, word) for word in sentence[end:]),
                *zip(range(-1, -NEAR - 1, -1), reversed(sentence[:start]), strict=False),
                *zip(range(1, NEAR + 1), sentence[end:], strict=False),
            }
        )

    def has_private_context(one: int, other: int) -> bool:
        """Fisher's exact test, on the most frequent context that only `one` has."""
        count = max((n for context, n in contexts[one].items() if context not in contexts[other]), default=0)
        both = totals[one] + totals[other]
        return math.log(math.comb(totals[one], count)) - math.log(math.comb(both, count)) < LOG_LEVEL

    return frozenset(f for f in totals if not (has_private_context(own, f) or has_private_context(f, own)))

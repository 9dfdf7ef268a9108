"""The operations on runs, against plain Python. Each input is also repeated, since long arrays take other paths."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from xlgen.constructions.hashing import SortedKeys, combine
from xlgen.ragged import first_equals, number_distinct, prune

some_runs = st.builds(
    list.__mul__,
    st.lists(st.lists(st.integers(-9, 0), min_size=1, max_size=8), min_size=1, max_size=5),
    st.sampled_from([1, 400]),
)


def flattened(runs):
    """The values, the run of each, and the rows of each run."""
    ends = np.cumsum([len(run) for run in runs])
    rows = [range(end - len(run), end) for run, end in zip(runs, ends, strict=True)]
    return np.concatenate(runs), np.arange(len(runs)).repeat([len(run) for run in runs]), rows


@given(some_runs, st.integers(1, 9))
def test_pruning_keeps_the_best_of_each_run_and_the_order_of_equals(runs, most):
    scores, groups, rows = flattened(runs)
    ranked = [sorted(some, key=lambda row: -scores[row]) for some in rows]
    expected = [row for some in ranked for row in some[:most] if scores[row] >= scores[some[0]] - 4]
    assert prune(scores.astype(float), groups, 4, most).tolist() == expected


@given(some_runs)
def test_each_row_finds_the_first_of_its_run_that_equals_it(runs):
    values, groups, rows = flattened(runs)
    expected = [some[run.index(value)] for run, some in zip(runs, rows, strict=True) for value in run]
    assert first_equals(combine(1, -values), groups).tolist() == expected


@given(st.lists(st.integers(0, 30), min_size=1))
def test_distinct_numbers_are_numbered_in_order(numbers):
    distinct, places = number_distinct(np.array(numbers))
    assert distinct.tolist() == sorted(set(numbers))
    assert distinct[places].tolist() == numbers


@given(st.sets(st.integers(0, 3000), min_size=1), st.sampled_from([50, 3001]))
def test_sorted_keys_are_found_and_no_others(held, asked):
    keys, wanted = np.sort(combine(1, np.array(list(held)))), combine(1, np.arange(asked))
    rows = {key: row for row, key in enumerate(keys.tolist())}
    assert SortedKeys(keys).find(wanted).tolist() == [rows.get(key, -1) for key in wanted.tolist()]

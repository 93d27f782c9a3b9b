"""One-to-one assignment on a cost matrix, with detection of ambiguous pairs.

`scipy.optimize.linear_sum_assignment` gives the same ids in all but one case of
benchmarks/tracking.py, but importing it adds 0.25 s, or 0.8 s without cached bytecode, to a
start-up of under 2 s.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

MARGIN, MARGIN_PER_COST = 0.5, 0.15
"""A pair is ambiguous if an alternative costs less than this much more."""


def assign_pairs(costs: Array, max_cost: float) -> tuple[dict[int, int], set[int]]:
    """Assign greedily, then swap the columns of two pairs while that lowers the total cost.

    Args:
        costs: A row for each track and a column for each detection.
        max_cost: Pairs that cost this much or more are not assigned.

    Returns:
        The row of each unambiguously assigned column, and the rows that are ambiguous.
    """
    rows, columns = _assign_greedily(costs, max_cost)
    if not len(rows):
        return {}, set()
    for _ in rows:
        swap_costs = _compute_swap_costs(costs, rows, columns)
        first, second = divmod(int(swap_costs.argmin()), len(rows))
        if swap_costs[first, second] >= 0:
            break
        columns[[first, second]] = columns[[second, first]]
    pair_costs = costs[rows, columns]
    replacement_costs = costs[:, columns] - pair_costs
    replacement_costs[rows] = np.inf
    margins = MARGIN + MARGIN_PER_COST * np.maximum(pair_costs, 0)
    competes = replacement_costs < margins
    is_ambiguous = (swap_costs.min(axis=1) < margins) | competes.any(axis=0)
    ambiguous = {*rows[is_ambiguous].tolist(), *competes.nonzero()[0].tolist()}
    accepted = ~is_ambiguous & (pair_costs < max_cost)
    return dict(zip(columns[accepted].tolist(), rows[accepted].tolist(), strict=True)), ambiguous


def _assign_greedily(costs: Array, max_cost: float) -> tuple[Indices, Indices]:
    rows, columns = (costs < max_cost).nonzero()
    order = costs[rows, columns].argsort(kind="stable")
    pairs: dict[int, int] = {}
    used_columns = set()
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if row not in pairs and column not in used_columns:
            pairs[row] = column
            used_columns.add(column)
            if len(pairs) == min(costs.shape):
                break
    return np.array(list(pairs), np.intp), np.array(list(pairs.values()), np.intp)


def _compute_swap_costs(costs: Array, rows: Indices, columns: Indices) -> Array:
    """The increase of the total cost if two pairs exchange their columns."""
    crossed = costs[rows[:, None], columns] - costs[rows, columns]
    swap_costs: Array = crossed + crossed.T
    swap_costs.flat[:: len(rows) + 1] = np.inf  # The diagonal.
    return swap_costs

"""The test rows on which no probe beats chance."""

import numpy as np
import pandas as pd
from scipy.optimize import linprog


def hard_rows(leads: pd.DataFrame) -> list[int]:
    """Keep as many rows as can leave every probe at chance, and the classes in proportion.

    `leads` are an audit's. Rows of one class that the same probes get right are interchangeable,
    so a small linear programme says how many of each kind to keep.
    """
    gold, classes = pd.factorize(leads.index.get_level_values(1))
    kinds, kind_of_row, sizes = np.unique(
        np.column_stack([gold, leads]), axis=0, return_inverse=True, return_counts=True
    )
    class_of_kind, leads_of_kind = kinds[:, 0].astype(int), kinds[:, 1:]
    shares = np.bincount(gold) / len(gold)
    in_proportion = np.eye(len(classes))[class_of_kind] - shares
    at_chance = leads_of_kind / shares[class_of_kind, None]
    rules = np.column_stack([in_proportion[:, 1:], at_chance]).T
    bounds = np.column_stack([np.zeros_like(sizes), sizes])
    kept = linprog(-np.ones(len(sizes)), A_eq=rules, b_eq=np.zeros(len(rules)), bounds=bounds).x

    turn = pd.Series(kind_of_row).groupby(kind_of_row).cumcount().to_numpy()
    chosen = turn < kept.round()[kind_of_row]
    if np.bincount(gold[chosen], minlength=len(classes)).min() < 2:
        return []
    return sorted(leads.index.get_level_values(0)[chosen])

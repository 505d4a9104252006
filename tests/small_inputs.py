"""Small input files, and what a study makes of them."""

import numpy as np
import pandas as pd

from bayesgsa import Study
from tests.helpers import CONTRAST, two_groups


def small(seed=0, genes=40):
    """Three against three, with values that text holds exactly."""
    values, sheet, sets = two_groups(seed, genes, cases=3, controls=3, set_size=10)
    return values.round(4).rename_axis("gene"), sheet.rename_axis("sample"), sets


def small_counts(seed=0, genes=60):
    values, sheet, sets = small(seed, genes)
    return (2**values).round().astype(int), sheet, sets


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def study(expression, samples, **keywords):
    return Study(expression, samples, CONTRAST, **keywords)


def z_of(made):
    return pd.Series(made.fit.z, made.fit.genes)


def assert_same(one, other):
    assert list(one.fit.genes) == list(other.fit.genes)
    np.testing.assert_allclose(one.fit.z, other.fit.z, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(one.fit.effects, other.fit.effects, rtol=1e-9, atol=1e-12)


def said(made):
    return " ".join(made.notes)


def members(collection):
    sets = collection.sets
    return {
        name: set(sets.genes[sets.membership[[at]].indices]) for at, name in enumerate(sets.names)
    }

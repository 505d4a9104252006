"""Tests for a ranking or a list of genes. Neither shows its own noise, so each has one null.

Both estimate how far a set's genes are shifted, in standard deviations of ordinary genes. Shared
noise alone shifts them by about √ρ, where ρ is their mean correlation, so

    shift / √(its sampling variance + ρ)

is held to a t distribution, whose tail allows for the studies in which ρ is far above the usual.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats, Names
from bayesgsa.core.findings import study_column
from bayesgsa.genes.moderation import SMALLEST_P
from bayesgsa.methods.calibrated import tuning
from bayesgsa.methods.calibrated.gene_null import by_class
from bayesgsa.methods.calibrated.scores import MIRRORED
from bayesgsa.methods.calibrated.set_layout import Layout
from bayesgsa.methods.calibrated.sources import Source
from bayesgsa.methods.calibrated.tails import symmetric_tail
from bayesgsa.methods.calibrated.testing import Tests


def ranking_tests(source: Source, flat: float | None) -> Tests:
    """The shift is the mean of the scaled scores. There is no mixed alternative: in a ranking by
    fold change, any set of noisy genes would meet it."""
    layout = source.layout
    scores = source.z - _class_means(source.z, layout)
    sizes, held = np.maximum(layout.sizes, 1), layout.signed(scores)
    shift = layout.sums(held) / sizes
    noise = np.maximum(scores.var(axis=1, keepdims=True), 1) * (1 - layout.pairs / sizes**2)
    members = layout.members(np.ones(shift.shape, bool))
    leaders = np.zeros(shift.shape)
    toward = members.take(held) * np.sign(shift)[members.contrasts, members.sets][members.pair]
    leaders[members.contrasts, members.sets] = members.largest(toward * members.weights.data)

    def p_values(shift: Floats) -> Floats:
        up, down = (_tail(way * shift, noise, layout, tuning.RANKING, flat) for way in (1, -1))
        return np.stack([np.minimum(2 * np.minimum(up, down), 1), up, down], axis=1)

    whole = p_values(shift)
    rest = np.sign(shift) * np.maximum(np.abs(shift) - leaders / sizes, 0)
    return Tests(whole, whole, p_values(rest))


def list_tests(source: Source, flat: float | None) -> Tests:
    """The shift is the probit of the share of hits, less that of the share expected. Its sampling
    variance is such that, without correlation, the p-value is the binomial one."""
    layout, sides = source.layout, _sides(source)
    rates = _class_means(sides, layout).clip(0.5 / sides.shape[-1], 1 - 1e-6)
    sizes = np.maximum(layout.sizes, 1)
    # Unequal weights leave a set fewer genes' worth of evidence.
    trials = sizes**2 / np.maximum(sizes**2 - layout.pairs, 1)
    hits = layout.sums(_by_side(sides, layout)) / sizes * trials
    expected = np.clip(layout.sums(_by_side(rates, layout)) / sizes, 1e-9, 1 - 1e-9)

    def p_values(hits: Floats) -> Floats:
        some = np.clip(hits, 0.51, trials)
        shift = special.ndtri((some - 0.5) / trials) - special.ndtri(expected)
        binomial = special.betainc(some, trials - some + 1, expected).clip(SMALLEST_P, 1 - 1e-12)
        normal = -special.ndtri(binomial)
        agree = shift * normal > 0
        noise = (shift / np.where(agree, normal, np.inf)) ** 2
        tail = np.where(agree, _tail(shift, noise, layout, tuning.LIST, flat), 0.5)
        return np.where(hits > 0.5, np.maximum(tail, binomial), 1)

    whole = p_values(hits)
    return Tests(whole, whole, p_values(hits - 1))


def overlap_columns(sources: Sequence[Source], names: Names) -> dict[str, np.ndarray]:
    """Each list's hits in each set, against what its whole background would give."""
    columns: dict[str, np.ndarray] = {}
    for source in (source for source in sources if source.fit.kind == "list"):
        layout, hits = source.layout, source.z != 0
        members = layout.members(np.ones((len(hits), len(layout.sizes)), bool))
        listed, overlap = (
            members.take(hits[:, layout.genes]),
            np.zeros((len(hits), len(layout.sizes)), int),
        )
        overlap[members.contrasts, members.sets] = np.bincount(members.pair, listed)
        expected = hits.mean(axis=1, keepdims=True) * layout.sizes
        genes = layout.gene_lists(
            members, 1.0 * listed, names[source.positions], overlap.shape, len(names)
        )
        own = {
            "overlap": overlap,
            "fold_enrichment": overlap / np.where(expected > 0, expected, np.nan),
            "overlap_genes": genes,
        }
        if len(sources) > 1:
            own = {study_column(name, source.fit.name): values for name, values in own.items()}
        columns |= own
    return columns


def _sides(source: Source) -> Floats:
    """Contrasts by alternatives by genes: whether the gene is a hit of that kind."""
    kinds = (source.z != 0, source.z > 0, source.z < 0)
    return np.stack(kinds if source.fit.has_directions else kinds[:1] * 3, axis=1).astype(
        np.float32
    )


def _by_side(values: Floats, layout: Layout) -> Floats:
    """From genes to columns. A gene with a negative weight is up when it fell."""
    held = values[..., layout.genes]
    return np.where(layout.signs < 0, held[:, MIRRORED], held)


def _class_means(values: Floats, layout: Layout) -> Floats:
    """Each gene's stand-in: the mean of the genes that are as well studied."""
    strata = by_class(np.zeros(len(layout.classes), int), layout.classes)
    means = [values.compress(strata == s, axis=-1).mean(axis=-1) for s in range(strata.max() + 1)]
    return np.stack(means, axis=-1)[..., strata]


def _tail(
    shift: Floats, noise: Floats, layout: Layout, allowance: tuning.Allowance, flat: float | None
) -> Floats:
    pairs = layout.allowed_sums(allowance) if flat is None else flat * layout.pairs
    t = shift / np.sqrt(noise + pairs / np.maximum(layout.sizes, 1) ** 2 + 1e-12)
    return symmetric_tail(t, tuning.SUMMARY_DF if flat is None else None)

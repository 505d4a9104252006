"""Each set against both nulls, for matrices and tables, whose genes are pooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesgsa.core.arrays import Flags, Floats
from bayesgsa.methods.calibrated import correlation, tuning
from bayesgsa.methods.calibrated.correlation import PairSums
from bayesgsa.methods.calibrated.gene_null import gene_null
from bayesgsa.methods.calibrated.panel import Panel, panels
from bayesgsa.methods.calibrated.sample_null import FIRST_DRAWS, rotate
from bayesgsa.methods.calibrated.set_layout import Layout
from bayesgsa.methods.calibrated.sources import Source
from bayesgsa.methods.calibrated.tails import upper_tail

PROMISING = 0.1
"""A set with a larger p-value is no finding, so it is spared the costly refinements."""
_SETTLED = 1e-8


class Settings(NamedTuple):
    """The method's options."""

    seed: int
    rotations: int
    correlation: float | None


@dataclass(frozen=True)
class Tests:
    """P-values by contrasts, alternatives and sets."""

    changed: Floats
    """Against the sample null."""
    stands_out: Floats
    """Against the gene null."""
    without_leader: Floats
    """Against the gene null, once the set's leading gene is swapped for a typical one."""
    adjusted: Flags | None = None
    """Contrasts by sets: whether the adjusted view gave the strongest evidence."""
    other_z: Floats | None = None
    """Views by contrasts by genes: z under the views after the plain one, zero if unmeasured."""


def over_alternatives(p_values: Floats) -> Floats:
    """One p-value a set: the weighted harmonic mean (Wilson 2019)."""
    weights = np.array(tuning.ALTERNATIVE_WEIGHTS)[:, None]
    return np.minimum(1 / (weights / p_values).sum(axis=-2), 1)


def pooled_tests(sources: Sequence[Source], layout: Layout, settings: Settings) -> Tests:
    if len(sources) == 1:
        genes = sources[0].positions
        views = panels(sources, [np.arange(len(genes))], sources[0].layout)
    else:
        measured = np.bincount(np.concatenate([source.positions for source in sources])) > 0
        genes, place = np.flatnonzero(measured), np.cumsum(measured) - 1
        views = panels(sources, [place[source.positions] for source in sources], layout.on(genes))

    def over_views(p_values: Sequence[Floats]) -> Floats:
        terms = [v.weights[:, None] / p for v, p in zip(views, p_values, strict=True)]
        return 1 / sum(terms[1:], terms[0])

    nulls = [_gene_null(panel, settings.correlation) for panel in views]
    by_view = [upper_tail(panel.sums, null) for panel, null in zip(views, nulls, strict=True)]
    stands_out = over_views(by_view)
    promising = over_alternatives(stands_out) <= PROMISING
    rest = [_without_leader(*view, promising) for view in zip(views, nulls, by_view, strict=True)]
    changed = over_views([_changed(panel, promising, settings) for panel in views])
    if len(views) == 1:
        return Tests(changed, stands_out, over_views(rest))
    evidence = [(v.weights[:, None] / p).max(axis=1) for v, p in zip(views, by_view, strict=True)]
    other_z = np.zeros((len(views) - 1, 1, len(layout.classes)), np.float32)
    other_z[..., genes] = [panel.z for panel in views[1:]]
    adjusted = np.argmax(evidence, axis=0) % 2 == 1
    return Tests(changed, stands_out, over_views(rest), adjusted, other_z)


def _gene_null(panel: Panel, flat: float | None) -> Floats:
    """Drawing from comparable genes, widened by the correlation within the set."""
    null, scale = gene_null(panel), panel.scorer.scale
    if panel.tables:
        sums = correlation.table_sums(panel, tuning.TABLE_STANDS_OUT, flat)
        # A table's real changes spread along the reference's directions as its noise does.
        grown = scale[:, None] ** 2 if flat is None else 1
        null += correlation.excess(
            panel, PairSums(sums.linear * grown, sums.squared * grown**2), scale
        )
    if len(panel.tables) == len(panel.parts):
        return null
    noise = correlation.noise_vectors(panel)
    linear = correlation.residual_sums(panel, noise)

    def widened(squared: Floats) -> Floats:
        sums = PairSums(linear, squared)
        return null + correlation.excess(panel, sums, scale, tuning.SKEW_OF_SEVERAL_FACTORS)

    at_best = upper_tail(panel.sums, widened(0 * linear))[0].min(axis=0)
    return widened(correlation.residual_squares(panel.layout, noise, at_best <= 2 * PROMISING))


def _without_leader(panel: Panel, null: Floats, p_values: Floats, promising: Flags) -> Floats:
    members, rest = panel.layout.members(promising), p_values.copy()
    if len(members.sets):
        pairs = (members.contrasts, slice(None), members.sets)
        by_alternative = (members.take(own) for own in panel.scores.swapaxes(0, 1))
        leaders = np.array([members.largest(x * members.weights.data) for x in by_alternative]).T
        own = np.array([cumulant[pairs] for cumulant in null])
        typical = own[0] / panel.layout.sizes[members.sets, None]
        kept = typical + tuning.LEADER_ALLOWANCE * np.sqrt(np.maximum(own[1], 0))
        rest[pairs] = upper_tail(panel.sums[pairs] - np.maximum(leaders - kept, 0), own)
    return rest


def _changed(panel: Panel, promising: Flags, settings: Settings) -> Floats:
    """The sample null: rotations for a matrix, and the reference's word for a table."""
    everything = np.ones(promising.shape[1], bool)
    if not panel.tables:
        first = rotate(panel, everything, min(FIRST_DRAWS, settings.rotations), settings.seed)
        p_values = first.p_values(panel.sums[0])
        least = p_values.min(axis=0)
        unsure = promising[0] & (least > _SETTLED) & (least < 2 * PROMISING)
        if unsure.any() and settings.rotations > FIRST_DRAWS:
            draws = rotate(panel, unsure, settings.rotations, settings.seed)
            p_values[:, unsure] = draws.p_values(panel.sums[0][:, unsure])
        return p_values[None]
    sums = correlation.table_sums(panel, tuning.TABLE_CHANGED, settings.correlation)
    if settings.correlation is None:
        noisiness, most = correlation.noisiness(panel), tuning.MOST_CORRELATION
        sums = PairSums(
            np.minimum(noisiness * sums.linear, most * panel.layout.pairs),
            np.minimum(noisiness**2 * sums.squared, most**2 * panel.layout.pairs),
        )
        panel = panel.guarded()
    if len(panel.tables) == len(panel.parts):
        null = correlation.independent_null(panel)
    else:
        null = rotate(panel, everything, settings.rotations, settings.seed).null()[:, None]
    null = null + correlation.excess(panel, sums, np.ones(len(panel.z)))
    return upper_tail(panel.sums, null, tuning.TABLE_DF if settings.correlation is None else None)

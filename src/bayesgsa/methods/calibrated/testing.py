"""Each set against both nulls, under every view and alternative."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.methods.calibrated.correlation import assumed_excess, residual_excess
from bayesgsa.methods.calibrated.gene_null import gene_null
from bayesgsa.methods.calibrated.panel import Panel, Source, panels
from bayesgsa.methods.calibrated.sample_null import sample_null
from bayesgsa.methods.calibrated.scores import MIXED
from bayesgsa.methods.calibrated.tails import upper_tail

_ALTERNATIVE_WEIGHTS = np.array([0.5, 0.25, 0.25])


@dataclass(frozen=True)
class Tests:
    """Each array is by views, alternatives and sets."""

    panels: list[Panel]
    against_samples: Floats
    against_genes: Floats
    without_leader: Floats
    """The gene null's p-value, once the set's leader is swapped for a typical gene."""
    leaders: Ints
    """The set's most changed gene, among the panel's genes."""

    @cached_property
    def weights(self) -> Floats:
        """Directions come from the mean contrast, and mixed change from all effects together."""
        joint = np.array([[panel.joint] for panel in self.panels])
        speaks = (joint == (np.arange(3) == MIXED)) | ~joint.any()
        return (speaks / speaks.sum(axis=0) * _ALTERNATIVE_WEIGHTS)[..., None]

    @cached_property
    def best(self) -> tuple[Ints, Ints]:
        """The view and the alternative under which each set stands out most."""
        evidence = self.weights / self.against_genes
        strongest = evidence.reshape(-1, evidence.shape[2]).argmax(axis=0)
        return np.divmod(strongest, len(_ALTERNATIVE_WEIGHTS))

    @cached_property
    def by_alternative(self) -> Floats:
        """Alternatives by sets: the harmonic mean over the views of the larger null's p-value."""
        larger = np.maximum(self.against_samples, self.against_genes)
        return self.weights.sum(axis=0) / (self.weights / larger).sum(axis=0)

    def harmonic(self, p_values: Floats) -> Floats:
        """One p-value a set: the weighted harmonic mean over views and alternatives."""
        return np.minimum(1 / (self.weights / p_values).sum(axis=(0, 1)), 1)


def run_tests(
    sources: Sequence[Source],
    membership: sparse.csr_array,
    classes: Ints,
    rotations: int,
    seed: int,
    correlation: float,
) -> Tests:
    views = panels(sources, membership, classes)
    parts = [_test(panel, rotations, seed, correlation) for panel in views]
    return Tests(views, *(np.array(arrays) for arrays in zip(*parts, strict=True)))


def _test(
    panel: Panel, rotations: int, seed: int, correlation: float
) -> tuple[Floats, Floats, Floats, Ints]:
    genes = gene_null(panel) + assumed_excess(panel, correlation, panel.scorer.scale)
    genes += residual_excess(panel)
    samples = sample_null(panel, rotations, seed) + assumed_excess(panel, correlation, 1)
    sums = (panel.membership @ panel.scores.T).T
    leaders = _leaders(panel)
    typical = genes[0] / np.maximum(panel.sizes, 1)
    observed = np.array([sums, sums - np.take_along_axis(panel.scores, leaders, axis=1) + typical])
    by_genes, without_leader = upper_tail(observed, genes)
    return upper_tail(sums, samples), by_genes, without_leader, leaders


def _leaders(panel: Panel) -> Ints:
    """Each set's gene of largest |z|, of largest z, and of smallest z."""
    order = np.argsort(panel.z, kind="stable")
    ranks = np.argsort(order)[panel.membership.indices]
    filled = panel.sizes > 0
    starts = panel.membership.indptr[:-1][filled]
    up, down = np.zeros((2, len(filled)), int)
    up[filled] = order[np.maximum.reduceat(ranks, starts)]
    down[filled] = order[np.minimum.reduceat(ranks, starts)]
    return np.array([np.where(panel.z[up] >= -panel.z[down], up, down), up, down])

"""The genes that the sets are judged among, and each study's part in their z."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Flags, Floats, Ints
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.rotation import View
from bayesgsa.methods.calibrated.scores import Scorer, with_mixed

_LEAST_CORE = 1000


@dataclass(frozen=True)
class Source:
    """One study, as the tests of sets see it."""

    fit: Fit
    positions: Ints
    """Where its genes stand among all genes."""
    weights: Floats
    views: tuple[View, ...]
    """Plain and adjusted; then, with several effects, the same for all of them together. Empty
    for a table of gene effects."""
    trust: float = 1.0
    """Scales its weights in the adjusted view."""


@dataclass(frozen=True)
class Part:
    """One study's genes within a panel."""

    rows: Ints
    weights: Floats
    """Scaled so that each gene's squares add up to one over the studies."""
    view: View | None
    vectors: Floats
    z: Floats


@dataclass(frozen=True)
class Panel:
    """All measured genes under one view of the studies."""

    genes: Ints
    membership: sparse.csr_array
    parts: tuple[Part, ...]
    gain: Floats
    classes: Ints
    """How well studied each gene is."""
    joint: bool
    """Whether z tests several effects together, and so has no direction."""

    @cached_property
    def core(self) -> Flags:
        """The best studied genes, which stand for the typical gene of a set."""
        choices = (self.classes >= least for least in np.unique(self.classes)[:0:-1])
        return next((c for c in choices if c.sum() >= _LEAST_CORE), self.classes >= 0)

    @cached_property
    def in_sets(self) -> "Panel":
        """Only the genes that some set holds."""
        held = np.bincount(self.membership.indices, minlength=len(self.genes)) > 0
        place, parts = np.cumsum(held) - 1, []
        for part in self.parts:
            own = held[part.rows]
            vectors = part.vectors if part.view is None else part.vectors[own]
            parts.append(
                Part(place[part.rows[own]], part.weights[own], part.view, vectors, part.z[own])
            )
        members, classes = self.membership[:, held], self.classes[held]
        return Panel(self.genes[held], members, tuple(parts), self.gain[held], classes, self.joint)

    @cached_property
    def sizes(self) -> Floats:
        return np.diff(self.membership.indptr).astype(float)

    @cached_property
    def z(self) -> Floats:
        """Each gene's evidence over the studies that measured it, by Stouffer's rule."""
        z = np.zeros(len(self.genes))
        for part in self.parts:
            z[part.rows] += part.weights * part.z
        return z

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer.fitted(self.z[self.core])

    @cached_property
    def scores(self) -> Floats:
        """Alternatives by genes."""
        return with_mixed(self.scorer(self.z))


def panels(sources: Sequence[Source], membership: sparse.csr_array, classes: Ints) -> list[Panel]:
    """One panel for each view. Tables of effects have only one."""
    measured = np.concatenate([source.positions for source in sources])
    background = np.bincount(measured, minlength=membership.shape[1]) > 0
    genes, place = np.flatnonzero(background), np.cumsum(background) - 1
    members = membership[:, genes]

    def panel(kind: int) -> Panel:
        parts, gain = [], np.zeros(len(genes))
        raw = [source.weights * (source.trust if kind % 2 else 1) for source in sources]
        total = np.bincount(measured, np.concatenate(raw) ** 2)
        for source, own_weights in zip(sources, raw, strict=True):
            rows = place[source.positions]
            weights = (own_weights / np.sqrt(total[source.positions])).astype(np.float32)
            if not source.views:
                parts.append(Part(rows, weights, None, np.empty(0), source.fit.z))
                continue
            view = source.views[kind % len(source.views)]
            parts.append(Part(rows, weights, view, view.vectors, view.z(view.vectors)))
            gain[rows] += weights**2 * view.gain
        return Panel(genes, members, tuple(parts), gain, classes[genes], joint=kind >= 2)

    return [panel(kind) for kind in range(max(1, *(len(source.views) for source in sources)))]

"""The measured genes under one view of the studies, and each study's part in their z."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.genes.rotation import View
from bayesgsa.methods.calibrated.scores import MIXED, Scorer
from bayesgsa.methods.calibrated.set_layout import Layout
from bayesgsa.methods.calibrated.sources import Source


@dataclass(frozen=True)
class Part:
    """One study's genes within a panel."""

    rows: Ints
    weights: Floats
    """Scaled so that each gene's squares add up to one over the studies."""
    view: View | None
    """None for a table."""
    z: Floats
    guarded_z: Floats


@dataclass(frozen=True)
class Panel:
    layout: Layout
    parts: tuple[Part, ...]
    weights: Floats
    """This view's share in each alternative's evidence."""

    @cached_property
    def tables(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if part.view is None)

    @cached_property
    def z(self) -> Floats:
        """Contrasts by genes: the evidence over the studies, by Stouffer's rule."""
        return self.pool(self.parts, [part.z for part in self.parts])

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer.fitted(self.z.compress(self.layout.core, axis=1))

    @cached_property
    def scores(self) -> Floats:
        """Contrasts by alternatives by the layout's columns."""
        return self.scorer(self.layout.signed(self.z))

    @cached_property
    def sums(self) -> Floats:
        """Contrasts by alternatives by sets: the statistics that are tested."""
        return self.layout.sums(self.scores)

    def guarded(self) -> "Panel":
        """With each table's z cut by what replicates of one condition can show."""
        return replace(self, parts=tuple(replace(part, z=part.guarded_z) for part in self.parts))

    def pool(self, parts: Sequence[Part], values: Sequence[Floats]) -> Floats:
        """Σ w·x over these parts, for each gene."""
        if len(self.parts) == len(parts) == 1:
            return values[0]
        total = np.zeros((len(values[0]), len(self.layout.classes)), np.float32)
        for part, own in zip(parts, values, strict=True):
            total[:, part.rows] += part.weights * own
        return total


def panels(sources: Sequence[Source], rows: Sequence[Ints], layout: Layout) -> list[Panel]:
    """One for each view. `rows` places each study's genes among the layout's."""
    count = max(1, *(len(source.views) for source in sources))

    def panel(kind: int) -> Panel:
        raw = [source.weights * (source.trust if kind % 2 else 1) for source in sources]
        total = np.sqrt(np.bincount(np.concatenate(rows), np.concatenate(raw) ** 2))
        parts = []
        for source, own, weights in zip(sources, rows, raw, strict=True):
            view = source.views[kind % len(source.views)] if source.views else None
            z = source.z if view is None else view.z[None]
            guarded = source.guarded_z if view is None else z
            parts.append(Part(own, (weights / total[own]).astype(np.float32), view, z, guarded))
        shares = np.full(3, 0.5 if count > 1 else 1.0)
        if count > 2:
            # Directions come from the mean contrast, and mixed change from all effects together.
            shares *= (np.arange(3) == MIXED) == (kind >= 2)
        return Panel(layout, tuple(parts), shares)

    return [panel(kind) for kind in range(count)]

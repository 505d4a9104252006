"""How a set's score varies when the samples are rotated, which keeps the genes' correlation."""

from collections.abc import Callable

import numpy as np

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.core.parallel import batches, map_threads
from bayesgsa.core.progress import track
from bayesgsa.methods.calibrated.panel import Panel
from bayesgsa.methods.calibrated.scores import DOWN, UP, Scorer, with_mixed
from bayesgsa.methods.calibrated.tails import cumulants, power_sums

_BATCH, _MOST_BATCH_CELLS = 40, 8_000_000
_Z_STEPS, _Z_REACH = 64, 8
_Z_GRID = (np.arange(-_Z_REACH * _Z_STEPS, _Z_REACH * _Z_STEPS) + 0.5) / _Z_STEPS


def sample_null(panel: Panel, rotations: int, seed: int) -> Floats:
    """The cumulants of the sets' sums, by alternatives and sets."""
    # Sums of scores less a typical one keep their digits in single precision.
    origin = panel.scorer(np.array([-1.0, 1.0])).mean(axis=0, keepdims=True)
    scorer, panel = panel.scorer, panel.in_sets
    draw_scores = _score_drawer(panel, scorer, origin)

    def work(batch: slice) -> Floats:
        scores = draw_scores(np.random.default_rng([seed, batch.start]), batch.stop - batch.start)
        sums = panel.membership @ scores
        return power_sums(with_mixed(sums.reshape(len(sums), -1, 2)))

    tasks = batches(rotations, min(_BATCH, _MOST_BATCH_CELLS // max(len(panel.genes), 1)))
    moments = np.zeros((3, 3, len(panel.sizes)))
    for sums in track(map_threads(work, tasks), "Rotating the samples", len(tasks)):
        moments += sums / rotations
    # A rotation's mirror image swaps up and down, so each of them doubles the other's draws.
    moments[:, [UP, DOWN]] = moments[:, [UP, DOWN]].mean(axis=1, keepdims=True)
    null = cumulants(moments)
    null[0] += with_mixed(origin) * panel.sizes
    return null


def _score_drawer(
    panel: Panel, scorer: Scorer, origin: Floats
) -> Callable[[np.random.Generator, int], Floats]:
    """A function that gives each gene's up and down scores, in turn, for so many rotations."""
    # One study's cosines lead straight to scores; several studies' are first pooled into a z.
    only = panel.parts[0].view if len(panel.parts) == 1 else None
    z = _Z_GRID * scorer.scale if only is None else only.z_table
    # Up and down travel as one eight-byte number, so that one look-up fetches both.
    table = (scorer(z) - origin).astype(np.float32).view(np.complex64)[:, 0]

    def draw(rng: np.random.Generator, count: int) -> Floats:
        if only is None:
            steps = _pooled_steps(panel, scorer, rng, count)
        else:
            steps = only.steps(panel.parts[0].vectors, only.rotations(rng, count))
        return table.take(steps, mode="clip").view(np.float32)

    return draw


def _pooled_steps(panel: Panel, scorer: Scorer, rng: np.random.Generator, count: int) -> Ints:
    """Rotate each study on its own, and find each gene's pooled z on the grid."""
    steps = np.full((len(panel.genes), count), _Z_REACH * _Z_STEPS, np.float32)
    for part in panel.parts:
        if part.view is None:
            z = rng.standard_normal((len(part.rows), count), np.float32)
        else:
            own = part.view.steps(part.vectors, part.view.rotations(rng, count))
            z = part.view.z_table.take(own, mode="clip")
        z *= (part.weights * (_Z_STEPS / scorer.scale))[:, None]
        steps[part.rows] += z
    return steps.astype(np.int32)

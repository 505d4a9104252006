"""The default method, from fitted studies to the table of sets."""

import numpy as np

from bayesgsa.core.fdr import benjamini_hochberg
from bayesgsa.core.findings import Evidence
from bayesgsa.core.notes import caution, note
from bayesgsa.core.progress import track
from bayesgsa.genes.align import Aligned
from bayesgsa.genes.fit import study_information
from bayesgsa.genes.group_weights import weight_groups
from bayesgsa.genes.rotation import View, views
from bayesgsa.methods.calibrated.description import directions, leading_genes
from bayesgsa.methods.calibrated.gene_effects import gene_posteriors
from bayesgsa.methods.calibrated.panel import Source
from bayesgsa.methods.calibrated.probability import probability_active
from bayesgsa.methods.calibrated.replication import replication_columns
from bayesgsa.methods.calibrated.scores import ALTERNATIVES
from bayesgsa.methods.calibrated.set_effects import common_p_value, pool, study_estimate
from bayesgsa.methods.calibrated.study_weights import weight_by_agreement
from bayesgsa.methods.calibrated.testing import run_tests
from bayesgsa.methods.calibrated.verdict import set_p_values
from bayesgsa.resources.gene_classes import gene_classes


def run(aligned: Aligned, *, seed: int, rotations: int, correlation: float) -> Evidence:
    """Test each set against rotated samples and against other genes, and describe it."""
    membership, classes = aligned.membership, gene_classes(aligned.genes)
    sources = _sources(aligned, correlation)
    genes = gene_posteriors(sources, len(aligned.genes))
    estimates = [study_estimate(source, membership, correlation) for source in sources]
    pooled = pool(estimates)

    weighted = weight_by_agreement(sources, len(aligned.genes))
    tests = run_tests(weighted, membership, classes, rotations, seed, correlation)
    p_value = set_p_values(tests, common_p_value(estimates))
    probability = probability_active(p_value)
    direction = directions(tests, pooled.effect)
    columns: dict[str, np.ndarray] = {
        "direction": ALTERNATIVES[direction],
        "fdr": benjamini_hochberg(p_value),
        "probability": probability,
        "p_value": p_value,
        **pooled.interval(),
        "magnitude": np.sqrt(pooled.effect**2 + genes.variance_within(membership)),
        "share_up": membership @ (genes.up * genes.matters) / aligned.sizes,
        "share_down": membership @ (genes.down * genes.matters) / aligned.sizes,
        "adjusted": tests.best[0] > 0,
    }
    if len(sources) > 1:
        # A p-value that is only compared with 0.05 needs fewer rotations.
        alone = [
            run_tests([source], membership, classes, max(rotations // 4, 100), seed, correlation)
            for source in track(sources, "Testing each study alone", len(sources))
        ]
        columns |= replication_columns(
            sources, membership, alone, estimates, direction, probability
        )
    columns["leading_genes"] = leading_genes(tests, direction, aligned.genes)
    background = "all measured genes"
    if not tests.panels[0].core.all():
        background = "measured genes that are as well studied as its own"
    note(f"Each set is compared with {background}.")
    model = {
        "background": background,
        "background_genes": len(tests.panels[0].genes),
        "z_scale": tests.panels[0].scorer.scale,
    }
    return Evidence(-np.log(p_value), columns, genes.columns(), model)


def _sources(aligned: Aligned, correlation: float) -> list[Source]:
    fits = [weight_groups(fit) for fit in aligned.fits]
    sources = []
    for fit, positions, information in zip(
        fits, aligned.positions, study_information(fits), strict=True
    ):
        if not fit.has_sample_size and any(other.has_sample_size for other in fits):
            note(f"The size of {fit.name} is not given, so it counts as a typical study.")
        elif not fit.has_sample_size:
            note(f"The size of {fit.name} is not given: effects are in standard errors.")
        if fit.samples is None:
            caution(
                f"{fit.name} has no samples to rotate, so the genes of a set are assumed to have "
                f"a correlation of {correlation:g}. The full matrix would find more."
            )
        own_views: tuple[View, ...] = () if fit.samples is None else views(fit.mean_contrast)
        if fit.effects.shape[1] > 1:
            own_views += views(fit)
        sources.append(Source(fit, positions, np.sqrt(information), own_views))
    return sources

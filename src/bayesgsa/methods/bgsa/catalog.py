"""The options of the single-study paper's model."""

from bayesgsa.core.method_record import Method, Option, Unlogged
from bayesgsa.methods.chain_options import CHAIN_OPTIONS

OPTIONS = (
    Option("standardize", bool, True, "Divide each gene by its standard deviation."),
    Option("mixture", bool, True, "Sort the sets into null and active ones."),
    Option(
        "nu",
        float,
        15,
        "The degrees of freedom of tau2's prior: a number, or 'prior' for the paper's Gamma(1, 1).",
        minimum=1,
        maximum=100,
        words=("prior",),
    ),
    Option(
        "lambda_prior",
        tuple[float, float],
        (1.0, 1.0),
        "The Beta(a, b) prior on the share of active sets.",
        minimum=0.01,
        maximum=10_000,
    ),
    Option("gene_scales", bool, False, "Give each gene a scale, so that no outlier carries a set."),
    Option(
        "overlap",
        str,
        "ignore",
        "How sets share genes; 'additive' explains away a set that only borrows them.",
        choices=("ignore", "pairs", "additive"),
    ),
    Option("sampler", bool, False, "Run the paper's sampler in place of the exact solution."),
    *CHAIN_OPTIONS,
)

# The paper standardised unlogged values. Unstandardised, those would be far off the priors' scale.
_VALUES = Unlogged(levelled=True, only_with="standardize")

METHODS = (Method("bgsa", "bayesgsa.methods.bgsa.method:run", OPTIONS, _VALUES),)

"""The joint model's options."""

from bayesgsa.core.method_record import Method, Option
from bayesgsa.methods.chain_options import CHAIN_OPTIONS

_OPTIONS = (
    Option(
        "feedback",
        bool,
        False,
        "The model as published, where set membership informs each gene's status. "
        "It gives false calls when sets overlap.",
    ),
    Option(
        "variances",
        str,
        None,
        "Each gene's own noise variance (the default), or one a study (with --feedback).",
        choices=("gene", "common"),
    ),
    Option(
        "components",
        str,
        None,
        "The statuses' means and variances: fitted first (the default), or sampled "
        "(with --feedback).",
        choices=("fitted", "sampled"),
    ),
    Option("varying_status", bool, False, "Let a gene's status differ between studies."),
    Option(
        "prior_shares",
        tuple[float, float, float],
        None,
        "Prior shares of equal, up and down genes; a third each unless given.",
        minimum=0.001,
        maximum=1,
    ),
    Option("estimate_shares", bool, False, "Estimate the prior shares from the data."),
)

METHODS = (Method("joint", "bayesgsa.methods.joint.method:run", (*_OPTIONS, *CHAIN_OPTIONS)),)

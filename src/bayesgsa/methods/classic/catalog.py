"""The methods of this folder, and their options."""

from dataclasses import replace

from bayesgsa.core.method_record import AS_GIVEN, Method, Option

PERMUTATIONS = Option(
    "permutations",
    int,
    1000,
    "Relabellings of the samples; unless told, MAPE takes 500 and GSA's statistics 10,000.",
    minimum=1,
    maximum=10_000_000,
)
_METRIC = Option(
    "metric",
    str,
    "auto",
    "What ranks the genes: auto is signal-to-noise for two plain groups, and otherwise t.",
    choices=("auto", "signal-to-noise", "t"),
)
# Each set has only its own permutations, and 1,000 leave too large a least p-value for an FDR.
_GSA = (replace(PERMUTATIONS, default=10_000),)
_MAPE = (
    replace(PERMUTATIONS, default=500),
    Option(
        "combine",
        str,
        "maxP",
        "How the studies' p-values are combined.",
        choices=("maxP", "minP", "rth", "fisher"),
    ),
    Option(
        "rth",
        int,
        None,
        "Which smallest p-value `--combine rth` takes; unless told, a majority of the studies.",
        minimum=1,
    ),
)

METHODS: tuple[Method, ...] = (
    Method("gsea", "bayesgsa.methods.classic.gsea:gsea", (PERMUTATIONS, _METRIC), AS_GIVEN),
    Method("maxmean", "bayesgsa.methods.classic.gsa:maxmean", _GSA, AS_GIVEN),
    Method("mean-z", "bayesgsa.methods.classic.gsa:mean_z", _GSA, AS_GIVEN),
    Method("mean-abs-z", "bayesgsa.methods.classic.gsa:mean_abs_z", _GSA, AS_GIVEN),
    Method("lme", "bayesgsa.methods.classic.lme:lme", (PERMUTATIONS,), AS_GIVEN),
    Method("mape-g", "bayesgsa.methods.classic.mape:mape_g", _MAPE, AS_GIVEN),
    Method("mape-p", "bayesgsa.methods.classic.mape:mape_p", _MAPE, AS_GIVEN),
    Method("mape-i", "bayesgsa.methods.classic.mape:mape_i", _MAPE, AS_GIVEN),
)

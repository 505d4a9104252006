"""The options that every sampler shares. It loads no numerical library."""

from bayesgsa.core.method_record import Option

CHAIN_OPTIONS = (
    Option("chains", int, 4, "Markov chains, started apart.", minimum=2, maximum=32),
    Option("draws", int, 1000, "Sweeps that each chain keeps.", minimum=20, maximum=200_000),
    Option("warmup", int, 250, "Sweeps that each chain discards.", minimum=0, maximum=200_000),
    Option(
        "max_draws",
        int,
        8000,
        "Chains that have not converged go on, up to this many draws each.",
        minimum=20,
        maximum=200_000,
    ),
)

"""The options of one run, checked against each other."""

from dataclasses import dataclass

from bayesgsa.core.errors import InputError, examples
from bayesgsa.methods.bgsa.catalog import OPTIONS
from bayesgsa.methods.chain_options import CHAIN_OPTIONS


@dataclass(frozen=True)
class Settings:
    seed: int
    standardize: bool
    mixture: bool
    nu: float | str
    lambda_prior: tuple[float, float]
    gene_scales: bool
    overlap: str
    sampler: bool
    chains: int
    draws: int
    warmup: int
    max_draws: int

    def __post_init__(self) -> None:
        changed = {
            option.name for option in OPTIONS if getattr(self, option.name) != option.default
        }
        if not self.mixture and (needy := sorted(changed & {"lambda_prior", "overlap"})):
            raise InputError(
                f"Without the mixture there is no use for {examples(needy)}. "
                "Leave that out, or keep the mixture."
            )
        if self.is_exact and (needy := sorted(changed & self.chain_options.keys())):
            raise InputError(
                f"The exact solution runs no chains, so it has no use for {examples(needy)}. "
                "Leave that out, or add sampler=True (--sampler)."
            )

    @property
    def is_exact(self) -> bool:
        return self.overlap == "ignore" and not self.sampler

    @property
    def held_df(self) -> float | None:
        """ν, unless it has its prior."""
        return None if isinstance(self.nu, str) else float(self.nu)

    @property
    def mixture_prior(self) -> tuple[float, float] | None:
        return self.lambda_prior if self.mixture else None

    @property
    def chain_options(self) -> dict[str, int]:
        chosen = {option.name: getattr(self, option.name) for option in CHAIN_OPTIONS}
        return chosen | {"seed": self.seed}

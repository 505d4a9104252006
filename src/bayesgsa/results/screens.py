"""Many contrasts side by side, from a batch or from the results of each cell type."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Protocol

import pandas as pd

from bayesgsa.core.findings import Findings, Record
from bayesgsa.core.method_record import COLLECTION, FDR, SIZE, Column
from bayesgsa.methods.registry import find_method

_BATCH_FDR = Column("batch_fdr", "The FDR over all sets of all contrasts", "Batch FDR", "small")


class BatchLike(Protocol):
    """A `Batch`."""

    @property
    def sets(self) -> pd.DataFrame: ...
    @property
    def summary(self) -> pd.DataFrame: ...
    @property
    def run(self) -> Record: ...


@dataclass(frozen=True)
class Screen:
    sets: pd.DataFrame
    """Indexed by contrast and set."""
    contrasts: dict[str, Record]
    """Each one's study as a run records it, with `cautions`; or the `error` that stopped it."""
    run: Record
    """What the contrasts share."""

    @property
    def rate(self) -> str:
        """The column that decides a call."""
        return _BATCH_FDR.name if _BATCH_FDR.name in self.sets else FDR.name

    @property
    def columns(self) -> Record:
        """The method's description of each column that has a heading."""
        own = _BATCH_FDR, FDR, *find_method(self.run["method"]).columns, SIZE, COLLECTION
        return {one.name: asdict(one) for one in own if one.label and one.name in self.sets}

    @property
    def method_cautions(self) -> list[str]:
        return list(find_method(self.run["method"]).cautions)


def screen_of_batch(batch: BatchLike) -> Screen:
    records = batch.run.get("contrasts", {})
    contrasts = {
        str(name): records.get(name, {}) | {"error": error}
        for name, error in batch.summary["error"].items()
    }
    return Screen(batch.sets, contrasts, batch.run)


def screen_of_results(results: Mapping[str, Findings]) -> Screen:
    """Each keeps its own FDR, so that the whole agrees with the parts."""
    tables = {str(name): findings.sets for name, findings in results.items()}
    contrasts = {
        str(name): findings.run["studies"][0] | {"cautions": findings.run["cautions"]}
        for name, findings in results.items()
    }
    shared: Record = next(iter(results.values())).run | {"cautions": []}
    return Screen(pd.concat(tables, names=["contrast"]), contrasts, shared)

"""The default and its peers behind one call. The peers' answers are cached under out/."""

from functools import partial

import pandas as pd
from joblib import Memory

import bayesgsa
from benchmarks import peers
from benchmarks.experiments.forms import FORMS
from benchmarks.references import blind_to

DEFAULT = "bayesgsa"
_PEERS = {
    "GSEApy": peers.gseapy_gsea,
    "GSA": peers.r_gsa,
    "camera": peers.limma_camera,
    "camera, estimated": partial(peers.limma_camera, estimate_correlation=True),
    "fry": peers.limma_fry,
    "fry, mixed": partial(peers.limma_fry, mixed=True),
}
_FORMS = {DEFAULT: FORMS["matrix"], "bayesgsa, from the table": FORMS["table"]}
ALL = (*_FORMS, *_PEERS)
QUICK = tuple(name for name in ALL if name not in ("GSEApy", "GSA"))


@Memory("out/power", verbose=0).cache
def _peer_table(name, values, cases, genes, sets):
    return _PEERS[name](pd.DataFrame(values, index=genes).add_prefix("S"), cases, sets)[0]


def table(name, arms, sets, source):
    """One contender's table of sets, best first. `source` names the study that `arms` are of."""
    if name in _FORMS:
        return bayesgsa.analyze(_FORMS[name](arms.study()), sets, reference=blind_to(source)).sets
    values = arms.values.to_numpy().round(6)
    found = _peer_table(name, values, arms.cases.to_numpy(), list(arms.values.index), sets)
    return found.sort_values("p_value", kind="stable")

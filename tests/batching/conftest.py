from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from bayesgsa.core.progress import listener


@pytest.fixture
def screen(tmp_path, monkeypatch):
    """Files of a small screen in the working folder. Drug i raises set i."""
    rng = np.random.default_rng(0)
    drugs = [f"drug{number}" for number in range(12)]
    sheet = pd.DataFrame(
        {"drug": np.repeat(["none", *drugs], 6), "plate": [1, 1, 2, 2, 3, 4] * 13},
        index=pd.Index([f"S{number:02d}" for number in range(78)], name="sample"),
    )
    genes = [f"G{number:03d}" for number in range(300)]
    values = pd.DataFrame(rng.normal(8, 1, (300, 78)).round(3), genes, sheet.index)
    sets = {f"set{at}": genes[15 * at : 15 * at + 15] for at in range(20)}
    for at, drug in enumerate(drugs):
        values.loc[sets[f"set{at}"], sheet["drug"] == drug] += 2
    table = pd.DataFrame({"id": drugs, "variable": "drug", "reference": "none", "target": drugs})
    monkeypatch.chdir(tmp_path)
    values.to_csv("matrix.csv")
    sheet.to_csv("samples.csv")
    table.to_csv("contrasts.csv", index=False)
    lines = ["\t".join([name, "-", *members]) for name, members in sets.items()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    files = {"expression": "matrix.csv", "samples": "samples.csv"}
    flags = ["--expression", "matrix.csv", "--samples", "samples.csv", "--sets", "sets.gmt"]
    return SimpleNamespace(
        values=values, sheet=sheet, sets=sets, table=table, files=files, flags=flags
    )


@pytest.fixture
def after_contrasts():
    """Do something when a batch has finished so many contrasts."""

    @contextmanager
    def acting(count, action):
        def hear(task, done, total):
            if task == "Analysing contrasts" and done == count:
                action()

        token = listener.set(hear)
        try:
            yield
        finally:
            listener.reset(token)

    return acting

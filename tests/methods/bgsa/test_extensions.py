import numpy as np
import pandas as pd
import pytest

from benchmarks import bgsa as benchmark


@pytest.mark.parametrize(
    ("extension", "replicates"),
    [("classes", 4), ("gene_scales", 4), ("collections", 2), ("pairs", 4)],
)
def test_an_extension_beats_the_base_model_on_its_own_data(extension, replicates):
    aucs = [getattr(benchmark, extension)(seed) for seed in range(replicates)]
    base, extended = np.mean(aucs, axis=0)
    assert extended > base + 0.01


def test_a_bystander_is_explained_away():
    base, additive = pd.DataFrame(
        map(benchmark.bystander_counts, benchmark.with_bystanders(0))
    ).to_dict("records")
    assert additive["planted above its bystander"] == additive["planted called"] == 1
    assert additive["bystanders called"] == 0
    assert base["bystanders called"] > 0.5

import logging
import os
from pathlib import Path

import pytest
from hypothesis import settings

import bayesgsa
from tests.helpers import CONTRAST, two_groups

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of public studies and reference values."""
    default = Path(__file__).parents[2] / "shared"
    folder = Path(os.environ.get("BAYESGSA_TEST_DATA", default)).resolve()
    if not (folder / "data").is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"No test data in {folder}; set BAYESGSA_TEST_DATA")
    return folder


@pytest.fixture(autouse=True, scope="session")
def _quiet_notes():
    logger = logging.getLogger("bayesgsa")
    logger.addHandler(logging.NullHandler())
    # The benchmarks silence the notes when a test module imports them.
    logger.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def one_study():
    expression, sheet, sets = two_groups()
    sets["set00_again"] = sets["set00"][2:] + sets["set05"][:2]
    return bayesgsa.analyze(bayesgsa.Study(expression, sheet, CONTRAST, normalize=False), sets)


@pytest.fixture(scope="session")
def studies_and_sets():
    made = [two_groups(seed) for seed in range(3)]
    studies = [
        bayesgsa.Study(expression.iloc[at * 5 :], sheet, CONTRAST, name=f"site{at}")
        for at, (expression, sheet, _) in enumerate(made)
    ]
    return studies, made[0][2]


@pytest.fixture(scope="session")
def meta(studies_and_sets):
    return bayesgsa.analyze(*studies_and_sets)


@pytest.fixture(scope="session")
def many_studies():
    made = [two_groups(seed, genes=200) for seed in range(9)]
    studies = [bayesgsa.Study(expression, sheet, CONTRAST) for expression, sheet, _ in made]
    return bayesgsa.analyze(studies, made[0][2], rotations=100)


@pytest.fixture(scope="session")
def by_method(studies_and_sets):
    """A small result of any method, made once."""
    studies, sets = studies_and_sets
    results = {}

    def result(method):
        if method not in results:
            several = method == "joint" or method.startswith("mape")
            quick = (
                {} if method in ("calibrated", "bgsa", "joint", "ora") else {"permutations": 200}
            )
            chosen = studies if several else studies[0]
            results[method] = bayesgsa.analyze(chosen, sets, method=method, **quick)
        return results[method]

    return result


@pytest.fixture(scope="session")
def awkward_names():
    return ["</script><script>alert(1)</script>", "=1+1", "$x_1$ $\\bad{$", "_<img src=x>{{7}}"]


@pytest.fixture(scope="session")
def awkward(awkward_names):
    """A meta-analysis whose sets, genes, samples, groups and studies all have awkward names."""
    names, studies = awkward_names, []
    for seed in range(2):
        expression, sheet, sets = two_groups(seed, shift=3)
        genes = dict(zip(expression.index, names, strict=False))
        samples = dict(zip(expression.columns, names, strict=False))
        sheet = sheet.rename(samples).replace({"case": names[2], "control": names[0]})
        expression = expression.rename(index=genes, columns=samples)
        contrast = ("group", names[2], names[0])
        studies.append(bayesgsa.Study(expression, sheet, contrast, name=names[1 + seed]))
    changed = [genes.get(gene, gene) for gene in sets.pop("set00")]
    return bayesgsa.analyze(studies, sets | {n: changed[: 20 - at] for at, n in enumerate(names)})

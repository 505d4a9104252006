"""What a meta-analysis gains, and what a study without the change, or with its reverse, costs."""

import numpy as np

import bayesgsa
from benchmarks import data
from benchmarks.harness import in_parallel
from benchmarks.power.planted import summarise
from benchmarks.references import blind_to
from benchmarks.scenarios import Planting, plant

# The multiple of the planted change that is taken back out of one study.
_SETTINGS = {"Three studies": 0, "One of them null": 1, "One of them reversed": 2}


def _scores(group, repeat):
    names = data.COMBINED[group]
    planted = plant(names, np.random.default_rng([repeat, *group.encode()]), Planting())
    rows, reference = [], blind_to(group)

    def table(studies, **options):
        return bayesgsa.analyze(studies, planted.sets, **options).sets

    for setting, undone in _SETTINGS.items():
        arms = list(planted.arms)
        odd = arms[repeat % len(arms)]
        arms[repeat % len(arms)] = odd.shifted(-undone * planted.shifts * odd.standard_error)
        studies = [one.study(name) for one, name in zip(arms, names, strict=True)]
        alone = [planted.score(table(study, reference=reference)) for study in studies]
        scores = {"bayesgsa": planted.score(table(studies, reference=reference))}
        scores["Best single study, in hindsight"] = max(alone)
        for combine in ("maxP", "fisher"):
            found = table(studies, method="mape-i", combine=combine)
            scores[f"MAPE_I, {combine}"] = planted.score(found)
        rows += [(setting, name, *score) for name, score in scores.items()]
    return rows


def measure(studies, repeats):
    groups = [
        group for group, names in data.COMBINED.items() if len(names) == 3 and names[0] in studies
    ]
    tasks = [(group, repeat) for group in groups for repeat in range(12 * repeats)]
    return summarise([row for run in in_parallel(_scores, tasks, "Combined") for row in run])

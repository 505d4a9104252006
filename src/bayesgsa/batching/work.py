"""One contrast's analysis, as any process can run it."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from bayesgsa.analysis import prepare_for, run_method
from bayesgsa.core.errors import InputError
from bayesgsa.core.measurements import Loaded
from bayesgsa.core.parallel import using_threads
from bayesgsa.genes.replicates import require_replicates
from bayesgsa.inputs.collection import Collection
from bayesgsa.io.saved_result import plain
from bayesgsa.study import make_study


@dataclass(frozen=True)
class Analysis:
    """What every contrast of a batch shares."""

    collection: Collection
    method: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Task:
    """One contrast: the keywords of its study, apart from the inputs that have been read."""

    row: str
    """The row's id."""
    keywords: dict[str, Any]
    inputs: dict[str, Loaded[Any]] = field(default_factory=dict)
    cell_type: str | None = None
    key: str = ""
    """A digest of everything that decides the answer."""
    error: str = ""
    """Why the inputs could not be read."""

    @property
    def name(self) -> str:
        return self.row if self.cell_type is None else f"{self.row}:{self.cell_type}"


@dataclass(frozen=True)
class Outcome:
    """A finished contrast as JSON, which is also how it is kept, or the reason it failed."""

    name: str
    text: str = ""
    error: str = ""


def run_contrast(
    name: str, keywords: dict[str, Any], analysis: Analysis, **inputs: Loaded[Any]
) -> Outcome:
    options = analysis.options
    try:
        with using_threads(1):
            study = make_study(**keywords, **inputs)
            if study.record["options"].get("cell_type"):
                require_replicates(study.fit)
            job = prepare_for(analysis.method, options, study, analysis.collection, study.species)
            result = run_method(job, analysis.method, options | {"threads": 1})
    except InputError as error:
        return Outcome(name, error=str(error))
    except Exception as error:  # Whatever goes wrong in one contrast, the others go on.
        return Outcome(name, error=f"{type(error).__name__}: {error}")
    run = result.findings.run
    record = run["studies"][0] | {key: run[key] for key in ("notes", "cautions", "model")}
    sets = {column: values.tolist() for column, values in result.sets.reset_index().items()}
    return Outcome(name, json.dumps({"sets": sets, "record": plain(record)}))


def decode(text: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table of sets and the record that `run_contrast` wrote."""
    content = json.loads(text)
    return pd.DataFrame(content["sets"]).set_index("set"), content["record"]


@cache
def code_digest() -> str:
    """Tells two installations apart, even when they were built from git under one version."""
    sources = sorted(file.as_posix() for file in Path(__file__).parents[1].rglob("*.py"))
    code = "".join(Path(source).read_text(encoding="utf-8") for source in sources)
    return hashlib.sha256(code.encode()).hexdigest()

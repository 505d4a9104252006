"""The YAML list of contrasts that nf-core/differentialabundance takes."""

import pandas as pd

from bayesgsa.core.errors import InputError
from bayesgsa.io.files import File


def read_contrast_list(file: File) -> pd.DataFrame:
    """As the table that the same pipeline takes. Every value stays text, such as 'no' and '007'."""
    import yaml

    try:
        rows = [dict(entry) for entry in yaml.load(file.data, yaml.BaseLoader)["contrasts"]]
        for row in rows:
            parts = row.pop("comparison", [])
            row |= dict(zip(("variable", "reference", "target"), parts, strict=bool(parts)))
            if "blocking_factors" in row:
                row["blocking"] = row.pop("blocking_factors")
            row |= {key: ";".join(cell) for key, cell in row.items() if not isinstance(cell, str)}
    except (yaml.YAMLError, TypeError, ValueError, KeyError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"Cannot read {file.name}{f' at line {mark.line + 1}' if mark else ''}. It needs "
            "'contrasts:', and below it entries with an id and "
            "'comparison: [VARIABLE, REFERENCE, TARGET]'."
        ) from None
    return pd.DataFrame(rows, dtype=object)

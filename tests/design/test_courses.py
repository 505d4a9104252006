"""A curve over time as the contrast."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesgsa
from bayesgsa import InputError, Study
from tests.helpers import called, two_groups

VALUES, SHEET, GENES = (
    pd.read_csv(Path(__file__).parent / "recorded" / f"{name}.csv", index_col=0)
    for name in ("values", "sheet", "genes")
)
CURVE = "bs(hours, df=3)"


def fitted(contrast, sheet=SHEET, **keywords):
    return Study(VALUES, sheet, contrast, normalize=False, **keywords).fit


@pytest.mark.parametrize(
    ("column", "contrast", "keywords"),
    [
        ("course_f", "bs(hours, df=4)", {"design": "~ stage"}),
        ("interaction_f", f"arm:{CURVE}", {"block": "subject"}),
        ("interaction_f", "bs(Hours, df = 3) * arm", {"design": "~ subject"}),
    ],
)
def test_f_is_that_of_r(column, contrast, keywords):
    fit = fitted(contrast, **keywords)
    explained = np.einsum("gi,gij,gj->g", fit.effects, np.linalg.inv(fit.unscaled), fit.effects)
    np.testing.assert_allclose(explained / fit.effects.shape[1] / fit.variance, GENES[column])


def test_effects_are_changes_from_the_first_time():
    sheet = SHEET[SHEET["hours"] <= 12]
    means = VALUES.T.groupby([sheet["arm"], sheet["hours"]]).mean()
    a, b = (means.loc[arm].iloc[1:] - means.loc[arm].iloc[0] for arm in "ab")
    fit = fitted(CURVE, sheet)
    np.testing.assert_allclose(fit.effects, (a + b).T / 2)
    assert fit.samples.design.effect_names == ("hours 2", "hours 6", "hours 12")
    np.testing.assert_allclose(fitted(f"arm:{CURVE}", sheet).effects, (b - a).T)
    np.testing.assert_allclose(fitted((f"arm:{CURVE}", "a", "b"), sheet).effects, (a - b).T)


def test_groups_are_compared_from_the_first_time_that_both_have():
    design = fitted(f"arm:{CURVE}", SHEET.query("arm == 'a' or hours > 0")).samples.design
    assert design.up_means == "rising more, on average, after hours 2 in b than in a"


def test_a_column_with_brackets_is_no_curve():
    assert fitted("age(years)", SHEET.rename(columns={"age": "age(years)"})).effects.shape[1] == 1
    sheet = SHEET.rename(columns={"hours": "time (h)"})
    np.testing.assert_allclose(fitted("bs(`time (h)`, df=3)", sheet).z, fitted(CURVE).z)


@pytest.mark.parametrize(
    ("contrast", "sheet", "message"),
    [
        ("bs(hours, df=6)", SHEET, r"6 terms, too many for 6 values of 'hours'.*df=5"),
        (CURVE, SHEET.query("hours < 12"), r"Use poly\(hours, 2\)"),
        (f"arm:{CURVE}", SHEET.query("arm == 'a' or hours < 12"), "3 values of 'hours' in every"),
        (CURVE, SHEET.assign(hours=4), "Check the sample sheet"),
        ("poly(hours, 3)", SHEET.query("hours < 12"), r"Use poly\(hours, 2\)"),
        (CURVE, SHEET.assign(hours=SHEET["hours"].astype(str) + "h"), "without their units"),
        ("bs(days, df=3)", SHEET, "no column 'days'"),
        ("bs(hours, df=2)", SHEET, "Cannot apply"),
        ("bs(log(hours), df=3)", SHEET, "Cannot apply"),
        (f"arm:stage:{CURVE}", SHEET, "needs one curve of one column"),
        (f"arm:{CURVE}", SHEET.assign(arm="a"), "a single level"),
        ((CURVE, "a", "b"), SHEET, "Levels need their column"),
        ("open(hours)", SHEET, "is not allowed"),
    ],
)
def test_mistakes(contrast, sheet, message):
    with pytest.raises(InputError, match=message):
        fitted(contrast, sheet)


def test_a_pulse_is_found_and_drawn_though_it_has_no_trend():
    values, sheet, sets = two_groups(cases=10, controls=10, shift=0)
    sheet = sheet.assign(hours=np.tile(range(5), 4), donor=np.repeat(list("abcd"), 5))
    values.iloc[:20] -= np.array([0, 2, 3, 2, 0])[sheet["hours"]]
    result = bayesgsa.analyze(Study(values, sheet, CURVE, block="donor"), sets)
    assert called(result) == {"set00"} and result.sets.loc["set00", "direction"] == "down"
    _, means = bayesgsa.plots.course(result, "set00").axes[0].lines
    np.testing.assert_allclose(means.get_ydata(), [1.4, -0.6, -1.6, -0.6, 1.4], atol=0.3)


@pytest.mark.parametrize(
    ("name", "levels", "block", "target"),
    [
        ("tcell", ("activated", "unstimulated"), "donor", "HALLMARK_E2F_TARGETS"),
        ("t84", ("IFNL", "Mock"), None, "HALLMARK_INTERFERON_ALPHA_RESPONSE"),
    ],
)
def test_real_courses(shared, name, levels, block, target):
    folder = shared / f"data/more_studies/timecourse_{name}"
    files = folder / "expression.tsv.gz", folder / "samples.tsv"
    result = bayesgsa.analyze(Study(*files, (f"group:{CURVE}", *levels), block=block))
    assert target in called(result).intersection(result.sets.index[:3])
    assert result.sets.loc[target, "direction"] == "up"

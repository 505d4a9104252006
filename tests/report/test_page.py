"""The page, driven in a real browser."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import bayesgsa
from bayesgsa.methods.registry import METHODS
from bayesgsa.results.format_1 import upgraded
from bayesgsa.study import make_study
from tests.helpers import CONTRAST, two_groups


@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("No chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's report. The test fails on any message, pop-up or request for more."""
    page, troubles = browser.new_page(), []
    address = (tmp_path / "report.html").as_uri()
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url == address or troubles.append(request.url))

    def opened(result, width=1280):
        result.save(tmp_path)
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(address)
        return page

    yield opened
    page.close()
    assert troubles == []


def listed(page):
    return page.locator("#table tbody .link").all_text_contents()


def test_the_first_screen_gives_the_comparison_and_one_row_a_group(show, one_study):
    page = show(one_study)
    expect(page.locator("h1")).to_have_text("case against control")
    expect(page.locator(".lead")).to_contain_text("higher in case than in control")
    expect(page.locator("#findings h2")).to_contain_text("2 of 31 gene sets stand out")
    expect(page.locator("#top .link")).to_have_text([one_study.sets.index[0]])
    expect(page.locator("#top .badge")).to_have_text("+1 similar")
    drawn = page.locator("#top svg[role=img]")
    expect(drawn).to_be_in_viewport()
    numbers = drawn.get_attribute("aria-label").replace("(", "").replace(" to", "").rstrip(")")
    expected = one_study.sets.iloc[0][["effect", "effect_low", "effect_high"]].tolist()
    assert list(map(float, numbers.split())) == pytest.approx(expected, rel=0.006)


def test_search_sort_and_open_a_finding(show, one_study):
    page, sets = show(one_study), one_study.sets
    assert listed(page) == list(sets.index[:15])
    page.fill("#search", "SET00 again")
    assert listed(page) == ["set00_again"]
    page.fill("#search", "g0100")
    assert sorted(listed(page)) == ["set00_again", "set05"]
    page.fill("#search", "no such thing")
    expect(page.locator("#count")).to_have_text("No set matches.")
    page.fill("#search", "")

    heading = page.get_by_role("button", name="Effect")
    heading.click()
    assert listed(page)[:5] == list(sets["effect"].nlargest(5).index)
    heading.click()
    assert listed(page)[:5] == list(sets["effect"].nsmallest(5).index)
    page.click("#more-rows")
    assert len(listed(page)) == len(sets)
    page.check("#only-findings")
    assert sorted(listed(page)) == ["set00", "set00_again"]

    page.locator("#table").get_by_role("button", name="set00", exact=True).click()
    genes = one_study.genes["z"].iloc[:20].sort_values(ascending=False).index
    expect(page.locator("#detail .genes .row > .label")).to_have_text(list(genes))
    values = two_groups()[0].loc[genes[0]]
    cells = page.locator("#detail .genes .row:not(.head)").first.locator("rect title")
    drawn = dict(cell.replace("−", "-").split(": ") for cell in cells.all_text_contents())
    scaled = (values - values.mean()) / values.std(ddof=0)
    assert {s: float(v) for s, v in drawn.items()} == pytest.approx(scaled.to_dict(), abs=0.03)
    page.click("#detail .relatives .link")
    expect(page.locator("#detail h2")).to_have_text("set00_again")
    page.keyboard.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()


def test_a_meta_analysis_has_forest_plots_and_fits_a_phone(show, meta):
    page = show(meta, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("#samples figure")).to_have_count(3)
    page.click("#top .link")
    expect(page.locator(".forest .label")).to_have_text(["site0", "site1", "site2", "All studies"])
    expect(page.locator(".forest")).to_contain_text("With that study left out")
    assert page.evaluate("byId('detail').scrollWidth") <= 360


def test_many_studies_show_one_column_each(show, many_studies):
    page = show(many_studies)
    page.click("#top .link")
    expect(page.locator("#detail rect")).to_have_count(20 * 9)


def test_no_findings_is_said_and_explained(show):
    expression, sheet, sets = two_groups(shift=0)
    page = show(bayesgsa.analyze(bayesgsa.Study(expression, sheet, CONTRAST), sets))
    expect(page.locator("#findings h2")).to_contain_text("None of 30 gene sets stands out")
    expect(page.locator(".nothing")).to_contain_text("does not show that nothing changed")
    page.click("#top .link")
    expect(page.locator("#detail")).to_contain_text("Not a finding")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_has_a_page(show, by_method, method):
    result = by_method(method)
    page = show(result)
    page.click("#table .link")
    expect(page.locator("#detail h2")).to_have_text(result.sets.index[0])
    assert page.locator("#detail .genes circle").count() == result.sets["size"].iloc[0]
    assert (page.locator("#sampler polyline").count() > 0) == (method == "joint")
    text = page.inner_text("body")
    assert not any(word in text for word in ("undefined", "NaN", "None,", "[object"))


@pytest.mark.parametrize("design", ["effects", "continuous", "one-sample", "gaps"])
def test_other_designs_have_a_page(show, design):
    expression, sheet, sets = two_groups(shift=3)
    sheet = sheet.assign(dose=np.arange(12.0), pair=list("abcdef") * 2)
    z = expression.iloc[:, 6:].mean(axis=1) - expression.iloc[:, :6].mean(axis=1)
    gaps = expression.mask(np.random.default_rng(0).random(expression.shape) < 0.05)
    keywords = {
        "effects": {"effects": pd.DataFrame({"z": z * 3**0.5})},
        "continuous": {"expression": expression, "samples": sheet, "contrast": "dose"},
        "one-sample": {"expression": expression - 8},
        "gaps": {"expression": gaps, "samples": sheet, "contrast": CONTRAST, "block": "pair"},
    }[design]
    page = show(bayesgsa.analyze(make_study(**keywords), sets))
    page.click("#top .link")
    expect(page.locator("#detail h2")).to_have_text("set00")
    expect(page.locator("#detail rect")).to_have_count(0 if design == "effects" else 240)
    expect(page.locator("#samples path")).to_have_count(0 if design == "effects" else 12)


@pytest.mark.parametrize("shift", [0, 3])
@pytest.mark.parametrize("recorded", [True, False])
def test_a_ranked_lists_page_says_nothing_of_its_single_genes(show, shift, recorded):
    expression, _, sets = two_groups(shift=shift)
    result = bayesgsa.analyze(bayesgsa.Study.from_effects(expression.iloc[:, -1] - 8), sets)
    if not recorded:  # As in format 1.
        del result.run["studies"][0]["kind"], result.run["cautions"], result.run["about"]
        result.run["options"]["correlation"] = 0.2
        result.run["notes"].append("Took the normal scores of the ranks.")
        result = bayesgsa.Result(upgraded(result.findings))
    text = show(result).inner_text("body")
    assert "A ranked list does not say which single genes changed" in text
    assert "Taken one by one" not in text
    assert "Did single genes change?" not in text


def test_a_gene_with_no_fold_change_has_a_place_in_its_set(show):
    expression, sheet, sets = two_groups(shift=3)
    expression = 2**expression
    expression.iloc[0] = [0] * 11 + [0.1]
    result = bayesgsa.analyze(bayesgsa.Study(expression, sheet, CONTRAST), sets, method="gsea")
    assert np.isnan(result.genes["log_fold_change"].iloc[0])
    page = show(result)
    page.click("#top .link")
    expect(page.locator("#detail")).to_contain_text("G0000")
    assert "NaN" not in page.inner_text("body")


def test_awkward_names_stay_text(show, awkward, awkward_names):
    page = show(awkward)
    assert set(awkward_names) <= set(listed(page))
    assert set(awkward_names) <= set(page.locator("#samples title").all_text_contents())
    assert awkward_names[0] in page.inner_text("h1")
    page.fill("#search", awkward_names[0])
    page.click("#table .link")
    assert set(awkward_names) <= set(page.locator("#detail .label").all_text_contents())
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0


def test_writing_the_page_needs_no_matplotlib(one_study, tmp_path):
    one_study.save(tmp_path / "a")
    code = "import bayesgsa, sys; bayesgsa.load('a').save('b'); print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"False\n"


def test_the_p53_report_is_small(shared, tmp_path):
    from benchmarks import data

    bayesgsa.analyze(data.study("p53"), shared / "data/gene_sets/c2.2005.gmt").save(tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 5e6

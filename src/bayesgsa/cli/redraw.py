"""Draw a saved result again: its report, its figures and its exports."""

from collections.abc import Sequence
from pathlib import Path

from bayesgsa.core.errors import choose
from bayesgsa.core.progress import track
from bayesgsa.io.exports import write_enrichment_map, write_workbook
from bayesgsa.io.folder import ENRICHMENT_MAP, FIGURES, WORKBOOK, check_destination, writing_folder
from bayesgsa.report.page import write_page
from bayesgsa.report.summary import enrichment_table, workbook_sheets
from bayesgsa.result import load

_FIGURE_FORMATS = ("png", "svg", "pdf")
_EXPORTS = {"xlsx": WORKBOOK, "enrichment-map": ENRICHMENT_MAP}


def redraw(
    folder: Path, fdr: float, formats: Sequence[str], exports: Sequence[str], overwrite: bool
) -> list[str]:
    """Write beside the result, and return the names of the files.

    The page is replaced unasked, and a figure or an export with `overwrite`; none if it was edited.
    """
    formats = [choose(name, _FIGURE_FORMATS, "figure format") for name in formats]
    files = dict.fromkeys(_EXPORTS[choose(name, _EXPORTS, "export")] for name in exports)
    result = load(folder)
    figures = {}
    if formats:
        from bayesgsa.report.figures.canvas import save
        from bayesgsa.report.figures.gallery import gallery

        figures = gallery(result, fdr)
    pictures = {stem: [f"{FIGURES}/{stem}.{ending}" for ending in formats] for stem in figures}
    extras = [*files, *(name for names in pictures.values() for name in names)]
    check_destination(folder, True, ["report.html", *extras])
    check_destination(folder, overwrite, extras)
    with writing_folder(folder, overwrite=True) as staging:
        write_page(result.findings, staging / "report.html", fdr)
        if WORKBOOK in files:
            write_workbook(workbook_sheets(result.findings, fdr), staging / WORKBOOK)
        if ENRICHMENT_MAP in files:
            write_enrichment_map(enrichment_table(result.findings), staging / ENRICHMENT_MAP)
        for stem in track(figures, "Drawing figures", len(figures)):
            (staging / FIGURES).mkdir(exist_ok=True)
            figure = figures[stem]()
            for name in pictures[stem]:
                save(figure, staging / name)
    return ["report.html", *extras]

"""Make docs/report.png, the first screen of the report of the demo's real experiment.

Run `python -m benchmarks.report_picture`; it needs `chromium` on the PATH.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH, GAP = 1160, 14


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "bayesgsa", "demo", "--out", folder], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 1200})
        page.goto(Path(folder, "interferon", "report.html").as_uri())
        overview = page.screenshot(clip=_down_to(page.locator("#top .row").nth(4)))
        page.click("#top b a")
        page.wait_for_selector("dialog[open]")
        page.add_style_tag(content="dialog { width: 100%; margin: 0; border-radius: 0 }")
        page.evaluate("drawFigures()")
        close_up = page.screenshot(clip=_down_to(page.locator("#detail .line").nth(9)))
    top, bottom = (Image.open(io.BytesIO(shot)) for shot in (overview, close_up))
    picture = Image.new("RGB", (WIDTH, top.height + GAP + bottom.height), "#d5d9de")
    picture.paste(top)
    picture.paste(bottom, (0, top.height + GAP))
    picture.save(PICTURE, optimize=True)


def _down_to(element):
    box = element.bounding_box()
    return {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"]}


if __name__ == "__main__":
    main()

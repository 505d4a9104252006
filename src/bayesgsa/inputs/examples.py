"""The real experiment that ships, as the files that a user would have."""

import gzip
from pathlib import Path

from bayesgsa.resources.packed import FOLDER

INTERFERON = ("treatment", "IFNa", "untreated")
CREDIT = "Jankowski and colleagues; GEO samples GSM4923334-36 and GSM4923346-48"


def write_interferon(folder: Path) -> None:
    """Write counts.csv, samples.csv and their credit in a new folder."""
    counts = gzip.decompress((FOLDER / "interferon_counts.csv.gz").read_bytes())
    samples = counts.partition(b"\n")[0].decode().split(",")[1:]
    rows = [f"{sample},{sample.split('_')[1]}\n" for sample in samples]
    folder.mkdir()
    (folder / "counts.csv").write_bytes(counts)
    (folder / "samples.csv").write_text("".join(["sample,treatment\n", *rows]), encoding="utf-8")
    (folder / "NOTICE.md").write_bytes((FOLDER / "NOTICE.md").read_bytes())

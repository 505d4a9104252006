"""The command `demo`."""

from pathlib import Path
from shlex import quote

from bayesgsa.cli.flags import Out, Overwrite
from bayesgsa.core.method_record import USUAL_FDR


def demo(out: Out = Path("bayesgsa-demo"), overwrite: Overwrite = False) -> None:
    """Simulate three studies, write them as input files to copy, and analyse them."""
    from bayesgsa.cli.demo_files import run_demo

    result, truth = run_demo(out, overwrite)
    called = result.sets[result.sets["fdr"] <= USUAL_FDR]
    planted = truth["active"][called.index]
    table = called[["size", "direction", "effect", "fdr"]].assign(
        planted=planted.map({True: "yes", False: "no"})
    )

    def given(name: str) -> str:
        return quote(str(out / "inputs" / name))

    print(f"""
Three simulated studies of a fictional treatment, and {len(result.sets)} fictional gene sets.
Together they call {len(called)} sets at fdr <= {USUAL_FDR}, with {planted.sum()} of the \
{truth["active"].sum()} that were planted:

{table.rename_axis(None).to_string(float_format="{:.2g}".format)}

Open the report: {out / "report.html"}

To analyse your own data, put your files in place of these.
  One study:
    bayesgsa analyze {given("counts.csv")} --samples {given("counts_samples.csv")} \\
      --contrast group treated control --block donor --sets {given("sets.gmt")} --out my-study
  Several, as above:
    bayesgsa meta {given("studies.tsv")} --sets {given("sets.gmt")} --out my-studies""")

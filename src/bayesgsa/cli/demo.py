"""The command `demo`."""

from pathlib import Path
from shlex import quote

from bayesgsa.cli.console import quietly
from bayesgsa.cli.flags import Out, Overwrite
from bayesgsa.core.method_record import USUAL_FDR


def demo(out: Out = Path("bayesgsa-demo"), overwrite: Overwrite = False) -> None:
    """Analyse a real experiment and three simulated ones, and leave their files to copy."""
    from bayesgsa.cli.answer import print_answers
    from bayesgsa.cli.demo_files import run_demo
    from bayesgsa.inputs.examples import CREDIT, INTERFERON

    with quietly(True):
        simulated, truth, real = run_demo(out, overwrite)
    called = simulated.sets.index[simulated.sets["fdr"] <= USUAL_FDR]
    planted = truth["active"]
    table = simulated.sets.loc[called, ["size", "direction", "fdr"]].assign(
        planted=planted.map({True: "yes", False: "no"})
    )

    def given(name: str) -> str:
        return quote(str(out / name))

    print(f"""\
A real experiment: human kidney tubule cells, given interferon alpha
({CREDIT}).
For your own data, put your files in place of these:

    bayesgsa analyze {given("interferon/counts.csv")} \\
      --samples {given("interferon/samples.csv")} \\
      --contrast {" ".join(INTERFERON)} --out my-study""")
    print_answers({"": (real.findings, out / "interferon")})
    print(f"""
A meta-analysis: three simulated studies, and {len(simulated.sets)} fictional gene sets.

    bayesgsa meta {given("inputs/studies.tsv")} \\
      --sets {given("inputs/sets.gmt")} --out my-studies

It calls {len(called)} sets at FDR {USUAL_FDR}, with {planted[called].sum()} of the \
{planted.sum()} that were planted:

{table.rename_axis(None).to_string(float_format="{:.2g}".format)}

Report: {out / "report.html"}""")

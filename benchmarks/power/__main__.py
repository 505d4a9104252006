"""Planted sets, meta-analysis, calibration and replication, beside the peers."""

from pathlib import Path

from benchmarks import scenarios
from benchmarks.harness import command_line, markdown
from benchmarks.power import calibration, combined, figure, planted, real_labels


def main():
    options = command_line(__doc__, repeats=1, studies="held-out", plot="docs/figures/power.png")
    studies = {"held-out": scenarios.HELD_OUT, "development": scenarios.DEVELOPMENT}[
        options.studies
    ]

    single = planted.measure(studies, options.repeats)
    print(markdown(planted.as_cells(single)), end="\n\n")
    print(
        markdown(single.loc[planted.GO, ["first"]].rename_axis("First six rows in GO"), 2),
        end="\n\n",
    )
    print(markdown(calibration.drivers(studies, options.repeats), 2), end="\n\n")
    print(markdown(planted.as_cells(combined.measure(studies, options.repeats))), end="\n\n")

    curve, coverage = calibration.measure(studies, options.repeats)
    print(markdown(curve, 2), end="\n\n")
    print("Coverage:", ", ".join(f"{share:.1%} of {sets}" for sets, share in coverage.items()))
    figure.draw(single.loc[planted.MAIN], curve).savefig(Path(options.plot), dpi=110)

    real = real_labels.replication(studies, options.repeats)
    real["Percentile of the disease's pathway"] = real_labels.disease_rank().round()
    print("\n" + markdown(real))


if __name__ == "__main__":
    main()

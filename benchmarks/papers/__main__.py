"""Rerun both papers' experiments, and rewrite the tables and figures of docs/papers.md."""

import argparse
from importlib import import_module

from bayesgsa.methods.registry import METHODS
from benchmarks.papers.page import Page
from benchmarks.papers.runner import PAPER_REPLICATES, Run

PARTS = ("priors", "toy", "single-auc", "p53", "meta-power", "meta-auc", "lung")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--methods",
        nargs="*",
        choices=METHODS,
        help="run only these (or none), and take the others from earlier runs in out/papers",
    )
    parser.add_argument("--replicates", type=int, default=PAPER_REPLICATES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1, help="processes (default: one a core)")
    parser.add_argument("--resume", action="store_true", help="skip what earlier runs finished")
    given = parser.parse_args()
    run = Run(given.methods, given.replicates, given.seed, given.jobs, given.resume)
    for part in given.parts:
        page = Page(run.folder)
        import_module(f"benchmarks.papers.{part.replace('-', '_')}").report(run, page)
        if page.missing:
            print(f"\nThe docs are unchanged: {part} lacks {', '.join(sorted(page.missing))}.")
        elif (run.replicates, run.seed) == (PAPER_REPLICATES, 0):
            page.publish()


if __name__ == "__main__":
    main()

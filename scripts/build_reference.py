"""Write the shipped co-expression reference, from the residuals of the public studies."""

from pathlib import Path

from benchmarks.references import SOURCES, learnt

if __name__ == "__main__":
    learnt(SOURCES).save(Path(__file__).parents[1] / "src/bayesgsa/resources/data/reference.npz")

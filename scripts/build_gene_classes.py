"""Write the shipped table of how well studied each human gene is."""

from pathlib import Path

import numpy as np

from benchmarks.data import gene_sets

TARGET = Path(__file__).parents[1] / "src/bayesgsa/resources/data/gene_classes.npz"


def main():
    classes = {}
    for number, name in enumerate(("c2.cp.reactome", "h.all"), 1):
        for members in gene_sets(f"msigdb_2024.1/{name}").values():
            classes |= dict.fromkeys(members, number)
    genes = sorted(classes)
    np.savez_compressed(TARGET, genes=genes, classes=np.array([classes[g] for g in genes], np.int8))


if __name__ == "__main__":
    main()

"""Record what the peers say: python -m tests.methods.classic.recorded.record

Recorded with GSEApy 1.3.1, and R's GSA 1.3.2 and lme4 1.1.31.
"""

from pathlib import Path

import pandas as pd

from benchmarks import peers
from tests.methods.classic import inputs


def main():
    p53 = inputs.p53()
    gsea = peers.gseapy_gsea(*p53, permutations=5000)[0]
    maxmean = peers.r_gsa(*p53, permutations=5000)[0]
    columns = {
        "gsea": gsea["score"],
        "gsea_nes": gsea["nes"],
        "gsea_p_value": gsea["p_value"],
        "gsea_fdr": gsea["fdr"],
        "gsea_leading_count": gsea["leading_genes"].str.count(",") + 1,
        "maxmean": maxmean["score"],
        "maxmean_p_value": maxmean["p_value"],
        "maxmean_fdr": maxmean["fdr"],
        "mean-z": peers.r_gsa(*p53, permutations=2, statistic="mean")[0]["score"],
        "mean-abs-z": peers.r_gsa(*p53, permutations=2, statistic="absmean")[0]["score"],
        "lme": peers.r_lme4(*p53)[0]["score"],
    }
    tables = {"p53": pd.DataFrame(columns), "gaps": peers.r_lme4(*inputs.gappy())[0][["score"]]}
    for name, table in tables.items():
        path = Path(__file__).with_name(f"{name}.tsv")
        table.sort_index().to_csv(path, sep="\t", float_format="%.8g")


if __name__ == "__main__":
    main()

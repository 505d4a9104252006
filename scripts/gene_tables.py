"""Compile the symbols, former symbols, accessions and orthologs of human and mouse genes."""

import re

import pandas as pd

from bayesgsa.io.files import read_file
from bayesgsa.io.gene_info import read_gene_info

# Renamed by HGNC between the gene_info file and MSigDB 2024.1, to a name that was not theirs alone.
LATER_SYMBOLS = {
    "C1orf112": "FIRRM",
    "METTL7A": "TMT1A",
    "METTL7B": "TMT1B",
    "TDGF1": "CRIPTO",
    "THEG": "SPMAP2",
}
LEAST_SUPPORT = 3
"""Of HCOP's twelve databases and MGI, for orthologs that are not spelt alike."""


def name_tables(folder, human_members, mouse_members):
    """The columns of gene_names.npz. Genes are numbered: the human ones, then those of the mouse.

    The members of the shipped collections say which symbols are current.
    """

    def read(name):
        return pd.read_csv(folder / f"{name}.gz", sep="\t", dtype=str, keep_default_na=False)

    info = read("Homo_sapiens.gene_info")
    info = info[(info["#tax_id"] == "9606") & (info["type_of_gene"] != "biological-region")]
    id_map = read_gene_info(read_file(folder / "Homo_sapiens.gene_info.gz"))
    ncbi = id_map.table[id_map.table["entrez"].isin(info["GeneID"])].fillna("")
    by_entrez = dict(zip(ncbi["entrez"], ncbi["symbol"], strict=True))
    info = info.assign(symbol=info["GeneID"].map(by_entrez))
    former = _former_symbols(info)
    later = {former[g.upper()]: g for g in human_members - {*info["symbol"]} if g.upper() in former}
    later |= LATER_SYMBOLS
    human = sorted({later.get(gene, gene) for gene in info["symbol"]} | _symbols(human_members))
    taken = set(map(str.upper, human))
    former |= {gene.upper(): gene for gene in later}
    former = {old: later.get(gene, gene) for old, gene in former.items() if old not in taken}
    human_by_case = former | {gene.upper(): gene for gene in human}

    hcop, mgi = read("orthologs_hcop.tsv"), read("orthologs_mgi.tsv")
    hcop = hcop[hcop["symbol"] != "NA"]
    ensembl, entrez = read("mouse_ensembl2symbol.tsv"), read("mouse_entrez2symbol.tsv")
    mouse = {*hcop["symbol"], *mgi["mouse_symbol"], *ensembl["symbol"], *entrez["symbol"]}
    pairs = _supported_pairs(hcop, mgi, human_by_case)
    renamed = _renamed_in_mouse(mouse_members, mouse, pairs, human_by_case)
    mouse = sorted(_symbols(mouse | mouse_members) - {*renamed})
    pairs = _orthologs(pairs.replace({"mouse": renamed}), human, mouse)

    humans = {gene: at for at, gene in enumerate(human)}
    mice = {gene: len(human) + at for at, gene in enumerate(mouse)}
    as_human = {old: humans[new] for old, new in later.items()} | humans
    as_mouse = mice | {old: mice[new] for old, new in renamed.items()}
    of_human, of_mouse = (
        dict(pairs.drop_duplicates(own)[[own, other]].to_numpy())
        for own, other in (("human", "mouse"), ("mouse", "human"))
    )
    columns = {
        "human": human,
        "mouse": mouse,
        "orthologs": [mice.get(of_human.get(gene), -1) for gene in human]
        + [humans.get(of_mouse.get(gene), -1) for gene in mouse],
    }
    lookups = {
        "human_former": {old: humans[gene] for old, gene in former.items()},
        "mouse_former": {old: mice[gene] for old, gene in renamed.items()},
        "human_Entrez": _accessions(as_human, ncbi[["entrez", "symbol"]]),
        "human_Ensembl": _accessions(
            as_human,
            ncbi[["ensembl", "symbol"]],
            read("ensembl2symbol.tsv"),
            hcop[["human_ensembl", "human_symbol"]],
        ),
        "mouse_Entrez": _accessions(as_mouse, hcop[["entrez", "symbol"]], entrez),
        "mouse_Ensembl": _accessions(as_mouse, ensembl, hcop[["ensembl", "symbol"]]),
    }
    for key, genes in lookups.items():
        names = sorted(genes, key=lambda name: (genes[name], name))
        columns |= {key: names, f"{key}_genes": [genes[name] for name in names]}
    return columns


def _symbols(names):
    return {name for name in names if not re.fullmatch(r"|NA|\d+|ENS[A-Z]*G\d+", name)}


def _former_symbols(info):
    """Each synonym, in capitals, that is no gene's symbol and points to one gene.

    NCBI lists former symbols and nicknames together. Among several genes, one that the synonym
    abbreviates wins (SEPT2 is SEPTIN2, and not SEPTIN6), and then one that codes for a protein.
    """
    claims = info.assign(old=(info["Synonyms"] + "|" + info["Symbol"]).str.upper().str.split("|"))
    claims = claims.explode("old").drop_duplicates(["old", "symbol"])
    is_usable = claims["old"].str.fullmatch(r"[A-Z][\w.@-]{2,}")
    claims = claims[is_usable & ~claims["old"].isin(info["symbol"].str.upper())]
    abbreviates = [
        old[:3] == symbol[:3] and bool(re.match(".*".join(map(re.escape, old)), symbol.upper()))
        for old, symbol in zip(claims["old"], claims["symbol"], strict=True)
    ]
    claims = claims.assign(rank=2 * (claims["type_of_gene"] == "protein-coding") + abbreviates)
    best = claims[claims["rank"] == claims.groupby("old")["rank"].transform("max")]
    return dict(best.drop_duplicates("old", keep=False)[["old", "symbol"]].to_numpy())


def _supported_pairs(hcop, mgi, human_by_case):
    """Pairs of a current human symbol and a mouse symbol, with the databases that list them."""
    listed = [hcop[["human_symbol", "symbol", "support_n"]], mgi.assign(support=1)]
    human, mouse, support = "human", "mouse", "support"
    tables = [table.set_axis([human, mouse, support], axis=1) for table in listed]
    tables = [
        table.assign(human=table[human].str.upper().map(human_by_case))
        .astype({support: int})
        .groupby([human, mouse])[support]
        .max()
        for table in tables
    ]
    return tables[0].add(tables[1], fill_value=0).reset_index()


def _renamed_in_mouse(members, known, pairs, human_by_case):
    """Former mouse symbols, which no source lists.

    MGI renames a gene after its human ortholog. So a member that the older maps lack is the best
    ortholog of its human namesake, if the collections have no gene under that ortholog's name.
    """
    best = pairs.sort_values(["support", "mouse"], ascending=[False, True])
    best = best[best["support"] >= LEAST_SUPPORT]
    of_human = dict(best.drop_duplicates("human")[["human", "mouse"]].to_numpy())
    of_mouse = dict(best.drop_duplicates("mouse")[["mouse", "human"]].to_numpy())
    renamed = {}
    for new in sorted(members - known):
        namesake = human_by_case.get(new.upper())
        if (old := of_human.get(namesake)) and old not in members and of_mouse[old] == namesake:
            renamed[old] = new
    return renamed


def _orthologs(pairs, human, mouse):
    """The pairs, best first: a namesake, and then by support."""
    by_case = {gene.upper(): gene for gene in human}
    pairs = pairs.assign(alike=pairs["human"].str.upper() == pairs["mouse"].str.upper())
    pairs = pairs[pairs["alike"] | (pairs["support"] >= LEAST_SUPPORT)]
    pairs = pairs.sort_values(
        ["alike", "support", "human", "mouse"], ascending=[False, False, True, True]
    )
    # The databases leave out most RNA genes, whose shared names the two committees agree on.
    paired = {*pairs["human"], *pairs["mouse"]}
    namesakes = [(by_case[gene.upper()], gene) for gene in mouse if gene.upper() in by_case]
    unlisted = [pair for pair in namesakes if paired.isdisjoint(pair)]
    return pd.concat([pairs, pd.DataFrame(unlisted, columns=["human", "mouse"])])


def _accessions(genes, *tables):
    """Each accession's gene, from the first table that gives it exactly one."""
    found = {}
    for table in reversed(tables):
        pairs = table.set_axis(["id", "symbol"], axis=1).drop_duplicates()
        pairs = pairs[pairs["symbol"].isin(genes.keys()) & ~pairs["id"].isin(["", "-", "NA"])]
        pairs = pairs.drop_duplicates("id", keep=False)
        found |= zip(pairs["id"], pairs["symbol"].map(genes), strict=True)
    return found

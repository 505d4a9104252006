"""One study: its files, its design, and the gene-wise fit that they give."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from bayesgsa.core.arrays import Names
from bayesgsa.core.errors import InputError, examples, read_switch
from bayesgsa.core.measurements import Loaded
from bayesgsa.core.notes import Caution, collecting, pass_on
from bayesgsa.design.contrasts import Contrast, build_design
from bayesgsa.genes.detection import seen_in_one_group
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.unfitted import UnfittedMatrix, require_usable
from bayesgsa.inputs.effect_tables import interpret_effects
from bayesgsa.inputs.gene_statistics import UnfittedEffects, read_group_sizes
from bayesgsa.inputs.given_scale import decide_scale
from bayesgsa.inputs.loading import (
    MIN_CELLS,
    cell_types_in,
    load_effects,
    load_expression,
    load_pseudobulk,
    load_samples,
    reading,
)
from bayesgsa.inputs.naming import Choice, Identifiers
from bayesgsa.inputs.pseudobulk import require_replicates, require_sample_level
from bayesgsa.inputs.samples import match_samples
from bayesgsa.inputs.subsets import Subset, all_of, choose_rows, describe_subset
from bayesgsa.inputs.translation import translate
from bayesgsa.io.downloads import check_species


@dataclass(frozen=True)
class _Draft:
    """All that is settled before the genes get their final names."""

    identifiers: Identifiers
    data: UnfittedMatrix | UnfittedEffects
    notes: tuple[str, ...]
    options: dict[str, Any]
    inputs: dict[str, Any]
    findings: dict[str, Any]
    """What the reading showed, for the record."""


class Study:
    """Expression data with the comparison to make. It is read and fitted at once.

    Args:
        expression: A path, a DataFrame or an AnnData; or one file of counts a sample, as a
            folder, a list, or a mapping from sample to path.
        samples: A path or a DataFrame. Optional where the expression data describe the samples.
        contrast: (variable, case, control), with a list of cases if there are several; a numeric
            column; an interaction such as 'a:b'; or None for log ratios.
        design: A formula of covariates, such as '~ batch + age'.
        block: The column that names each sample's pair or subject.
        scale: 'counts', 'linear' or 'log'. By default the values decide.
        subset: The samples to use: names, {column: levels}, or text such as 'sex=F & site!=A'.
        id_map: A path, a table or a mapping that translates identifiers to symbols; the name of
            a column of the matrix; or 'none'.
        name: The study's name in the results.
        species: 'human' or 'mouse', to translate Ensembl or Entrez identifiers by download.
        layer: The layer of an AnnData, or 'raw'.
        normalize: Whether to put the samples on a common level.

    Attributes:
        notes: What was decided about the input.
        record: The options, the inputs with their checksums, and what reading them showed.
    """

    name: str | None
    species: str | None
    fit: Fit
    notes: tuple[str, ...]
    record: dict[str, Any]
    _draft: _Draft
    _choice: Choice
    _may_rename: bool

    def __init__(
        self,
        expression: Any,
        samples: Any = None,
        contrast: Contrast = None,
        design: str | None = None,
        block: str | None = None,
        scale: str = "auto",
        *,
        subset: Subset = None,
        id_map: Any = None,
        name: str | None = None,
        species: str | None = None,
        layer: str | None = None,
        normalize: bool = True,
    ) -> None:
        inputs: dict[str, Loaded[Any]] = {"expression": load_expression(expression, layer)}
        if samples is not None:
            inputs["samples"] = load_samples(samples)
        matrix = inputs["expression"].content
        sheet = matrix.sheet if samples is None else inputs["samples"].content
        if sheet is None and (contrast or design or block):
            raise InputError("The comparison needs a sample sheet. Give one with --samples.")
        with reading() as said:
            pass_on(text for loaded in inputs.values() for text in loaded.notes)
            matched = match_samples(matrix, sheet)
            chosen = matched.sheet[choose_rows(matched.sheet, subset)]
            require_sample_level(matrix, chosen.columns, contrast, block)
            model = build_design(chosen, contrast, design, block)
            values = matched.values(model.samples)
            scale_is_given = scale != "auto"
            require_usable(values, matched.matrix.genes, model.samples)
            scale = decide_scale(values, scale, matrix.scale)
        if matrix.scale == "intensities":  # A failed run is all zeros.
            require_usable(values, matched.matrix.genes, model.samples)
        options: dict[str, Any] = {"contrast": contrast, "design": design, "block": block}
        options |= {"scale": scale, "subset": describe_subset(subset, chosen.index), "layer": layer}
        options["normalize"] = normalize = read_switch("normalize", normalize)
        draft = _Draft(
            Identifiers.of(matched.matrix),
            UnfittedMatrix(values, model, scale, normalize, scale_is_given),
            tuple(said),
            options | inputs["expression"].options,
            {role: loaded.source for role, loaded in inputs.items()},
            {"producer": matrix.producer},
        )
        self._finish(draft, id_map, name, species)

    @classmethod
    def from_effects(
        cls,
        effects: Any,
        *,
        group_sizes: Sequence[int] | str | None = None,
        columns: Mapping[str, str] | str | None = None,
        subset: Subset = None,
        id_map: Any = None,
        name: str | None = None,
        species: str | None = None,
    ) -> "Study":
        """A study from results made elsewhere: limma, DESeq2, edgeR, estimates, or a ranking.

        Args:
            effects: A path, a DataFrame, or a Series of scores indexed by gene.
            group_sizes: The numbers of cases and controls, which put effects on a common scale.
            columns: For unfamiliar headers, the column for each of the roles that apply:
                'estimate', 'fold_change', 'standard_error', 'p_value', 'z', 'score', 'abundance'.
            subset: One contrast of a stacked table, as {column: level} or 'cluster=0'.
        """
        loaded = load_effects(effects)
        sizes = read_group_sizes(group_sizes)
        information = None if sizes is None else sizes[0] * sizes[1] / sum(sizes)
        with reading() as said:
            pass_on(loaded.notes)
            table, data = interpret_effects(loaded.content, columns, subset, information)
        draft = _Draft(
            Identifiers.of(table),
            data,
            tuple(said),
            {
                "group_sizes": sizes,
                "columns": columns,
                "subset": describe_subset(subset, table.genes),
            },
            {"effects": loaded.source},
            {"producer": table.producer, "direction_column": data.direction_column},
        )
        study = cls.__new__(cls)
        study._finish(draft, id_map, name, species)
        return study

    @overload
    @classmethod
    def pseudobulk(
        cls, cells: Any, sample: Any, contrast: Contrast = ..., *, cell_type: str, **keywords: Any
    ) -> dict[str, "Study"]: ...

    @overload
    @classmethod
    def pseudobulk(
        cls, cells: Any, sample: Any, contrast: Contrast = ..., **keywords: Any
    ) -> "Study": ...

    @classmethod
    def pseudobulk(
        cls,
        cells: Any,
        sample: str | Sequence[str] | None,
        contrast: Contrast = None,
        *,
        cell_type: str | None = None,
        layer: str | None = None,
        min_cells: int = MIN_CELLS,
        subset: Subset = None,
        **keywords: Any,
    ) -> "Study | dict[str, Study]":
        """A study of single cells added up by sample; with `cell_type`, a dict of one a type.

        Args:
            cells: An AnnData or an h5ad file; or with no `sample`, any matrix.
            sample: The column of `obs` that names the samples, or several that do so together.
                None for a matrix that is already added up by sample and `cell_type`.
            cell_type: A column to split by. Types without replicates are left out, with a note.
            layer: Where the counts are. By default the layer 'counts', or else X.
            min_cells: A sample with fewer cells is left out, with a note.
            subset: The cells to use, by conditions on `obs` or by the names of their samples.
            **keywords: As for `Study`.
        """
        parts: dict[str | None, dict[str, Any]]
        if sample is None and cell_type is not None:
            matrix, sheet = load_expression(cells, layer), keywords.get("samples")
            keywords["samples"] = sheet = None if sheet is None else load_samples(sheet)
            parts = {
                kind: {"expression": matrix, "subset": all_of(subset, {cell_type: kind})}
                for kind in cell_types_in(matrix, sheet, cell_type)
            }
        else:
            sums = load_pseudobulk(
                cells,
                sample or (),
                layer=layer,
                cell_type=cell_type,
                min_cells=min_cells,
                subset=subset,
                scale=keywords.get("scale", "auto"),
            )
            parts = {kind: {"expression": summed} for kind, summed in sums.items()}
        if cell_type is None:
            return cls(**parts[None], contrast=contrast, **keywords)
        studies, reasons = {}, {}
        name = keywords.pop("name", None)
        for kind, part in parts.items():
            try:
                own_name = f"{name} {kind}" if name else kind
                study = cls(**part, contrast=contrast, name=own_name, **keywords)
                require_replicates(study.fit)
                studies[str(kind)] = study
            except InputError as error:
                reasons[kind] = Caution(f"Left out the cell type {kind!r}: {error}")
        if not studies:
            sizes = {kind: len(part["expression"].content.samples) for kind, part in parts.items()}
            fullest = max(sizes, key=sizes.__getitem__)
            raise InputError(f"No cell type can be analysed. {reasons[fullest]}")
        for study in studies.values():
            study.add_history(list(reasons.values()))
        return studies

    def add_history(self, said: Sequence[str], **inputs: dict[str, Any]) -> None:
        """Record decisions and inputs that came before the study's own."""
        self.notes = (*said, *self.notes)
        self.record["inputs"] |= inputs
        draft = self._draft
        self._draft = replace(draft, notes=(*said, *draft.notes), inputs=draft.inputs | inputs)

    def as_given(self, *, levelled: bool) -> "Study":
        """This study for a method that takes no logs, with its samples `levelled` or not.

        Counts, and values whose scale the user named, are still transformed.
        """
        data = self._draft.data
        if not isinstance(data, UnfittedMatrix) or data.scale == "counts":
            return self
        wanted = replace(
            data, normalize=data.normalize and levelled, takes_logs=data.scale_is_given
        )
        refitted = copy.copy(self)
        refitted._draft = replace(self._draft, data=wanted)
        refitted._fit(refitted._draft, self._choice)
        return refitted

    def matched_to(self, members: Names, species: str | None) -> "Study":
        """This study, or a copy under other gene names if only those match the sets' members."""
        if self._may_rename:
            for choice in self._draft.identifiers.alternatives(self.fit.genes, members, species):
                renamed = copy.copy(self)
                renamed._fit(self._draft, choice)
                return renamed
        return self

    def __repr__(self) -> str:
        samples = self.fit.samples
        what = "a table of effects" if samples is None else samples.design.comparison
        return f"<Study {self.fit.name!r}: {what}, {len(self.fit.genes):,} genes>"

    def _finish(self, draft: _Draft, id_map: Any, name: str | None, species: str | None) -> None:
        self.name, self.species = None if name is None else str(name), check_species(species)
        identifiers = draft.identifiers
        if id_map is None:
            self._fit(draft, identifiers.likely(self.species))
        else:
            self._fit(draft, identifiers.asked_for(id_map))
            if "id_map" not in self.record["inputs"]:
                self.record["options"]["id_map"] = id_map
        self._draft, self._may_rename = draft, id_map is None and identifiers.has_alternatives()

    def _fit(self, draft: _Draft, id_map: Choice) -> None:
        findings, data = dict(draft.findings), draft.data
        with collecting() as said:
            pass_on([*draft.notes, *(id_map.notes if id_map else ())])
            genes = translate(draft.identifiers.genes, id_map.content if id_map else None)
            self.fit = data.fit(self.name or "study", genes)
            if isinstance(data, UnfittedMatrix):
                lists = seen_in_one_group(data.values, data.design, genes, self.fit.genes)
                findings |= {"seen_in_one_group": lists} if lists else {}
        self.notes, self._choice = tuple(said), id_map
        self.record = findings | {
            "options": draft.options | {"species": self.species},
            "inputs": draft.inputs
            | ({"id_map": id_map.source} if id_map and id_map.source else {}),
        }


def make_study(**keywords: Any) -> Study:
    """The study that a row of the studies table, or the command line's flags, describe."""
    shared = {"id_map", "name", "species", "subset"}
    if "effects" in keywords:
        _refuse_others(keywords, {"effects", "group_sizes", "columns", *shared}, "gene effects")
        return Study.from_effects(**keywords)
    if "expression" not in keywords:
        raise InputError("Give an expression matrix, or a table of gene effects with --effects.")
    shared |= {
        "expression",
        "samples",
        "contrast",
        "design",
        "block",
        "scale",
        "layer",
        "normalize",
    }
    if "pseudobulk" not in keywords:
        _refuse_others(keywords, {"cell_type", *shared}, "a matrix without --pseudobulk")
        if "cell_type" in keywords:
            return Study.pseudobulk(keywords.pop("expression"), None, **keywords)
        return Study(**keywords)
    _refuse_others(keywords, {"pseudobulk", "min_cells", "cell_type", *shared}, "pseudobulk")
    return Study.pseudobulk(keywords.pop("expression"), keywords.pop("pseudobulk"), **keywords)


def _refuse_others(keywords: dict[str, Any], allowed: set[str], kind: str) -> None:
    if others := sorted(set(keywords) - allowed):
        raise InputError(f"{examples(others)} cannot apply to {kind}. Leave that out.")

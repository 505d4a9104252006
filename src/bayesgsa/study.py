"""One study: its files, its design, and the gene-wise fit that they give."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

from bayesgsa.data.arrays import Names
from bayesgsa.data.errors import InputError, examples, read_switch
from bayesgsa.data.measurements import Loaded
from bayesgsa.genes.contrasts import Contrast, build_design
from bayesgsa.genes.effects import UnfittedEffects, interpret_effects, read_group_sizes
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.pseudobulk import require_replicates, require_sample_level
from bayesgsa.genes.samples import match_samples
from bayesgsa.genes.subsets import Subset, choose_rows, describe_subset
from bayesgsa.genes.translation import translate
from bayesgsa.genes.unfitted import UnfittedMatrix, require_usable
from bayesgsa.inputs.scale import decide_scale
from bayesgsa.io.downloads import check_species
from bayesgsa.loading import (
    MIN_CELLS,
    load_effects,
    load_expression,
    load_pseudobulk,
    load_samples,
)
from bayesgsa.naming import Choice, Identifiers


@dataclass(frozen=True)
class _Draft:
    """All that is settled before the genes get their final names."""

    identifiers: Identifiers
    data: UnfittedMatrix | UnfittedEffects
    notes: tuple[str, ...]
    options: dict[str, Any]
    inputs: dict[str, Any]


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
        record: The options, and the inputs with their checksums.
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
        notes = [note for loaded in inputs.values() for note in loaded.notes]
        matched = match_samples(matrix, sheet, notes)
        chosen = matched.sheet[choose_rows(matched.sheet, subset)]
        if len(chosen) < len(matched.sheet):
            notes.append(f"The subset keeps {len(chosen):,} of {len(matched.sheet):,} samples.")
        require_sample_level(matrix, chosen.columns, contrast, block)
        model = build_design(chosen, contrast, design, block, notes)
        values = matched.values(model.samples)
        require_usable(values, matched.matrix.genes, model.samples)
        scale_is_given = scale != "auto"
        if matrix.are_counts and scale == "auto":
            scale = "counts"
        scale = decide_scale(values, scale, notes)
        options: dict[str, Any] = {
            "contrast": contrast,
            "design": design,
            "block": block,
            "scale": scale,
        }
        options |= {"subset": describe_subset(subset, chosen.index), "layer": layer}
        options["normalize"] = normalize = read_switch("normalize", normalize)
        draft = _Draft(
            Identifiers(matched.matrix.genes, matched.matrix.annotations),
            UnfittedMatrix(values, model, scale, normalize, scale_is_given),
            tuple(notes),
            options | inputs["expression"].options,
            {role: loaded.source for role, loaded in inputs.items()},
        )
        self._finish(draft, id_map, name, species)

    @classmethod
    def from_effects(
        cls,
        effects: Any,
        *,
        group_sizes: Sequence[int] | str | None = None,
        columns: Mapping[str, str] | str | None = None,
        id_map: Any = None,
        name: str | None = None,
        species: str | None = None,
    ) -> "Study":
        """A study from results made elsewhere: limma, DESeq2, edgeR, estimates, or a ranking.

        Args:
            effects: A path, a DataFrame, or a Series of scores indexed by gene.
            group_sizes: The numbers of cases and controls, which put effects on a common scale.
            columns: For unfamiliar headers, the column for each of the roles that apply:
                'estimate', 'standard_error', 'p_value', 'z', 'score' and 'abundance'.
        """
        loaded = load_effects(effects)
        table, notes, sizes = loaded.content, list(loaded.notes), read_group_sizes(group_sizes)
        information = None if sizes is None else sizes[0] * sizes[1] / sum(sizes)
        data = interpret_effects(table, columns, information, notes)
        identifiers = Identifiers(table.genes, table.annotations)
        options = {"group_sizes": sizes, "columns": columns}
        draft = _Draft(identifiers, data, tuple(notes), options, {"effects": loaded.source})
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
        sample: str | Sequence[str],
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
            cells: An AnnData or an h5ad file.
            sample: The column of `obs` that names the samples, or several that do so together.
            cell_type: A column to split by. Types without replicates are left out, with a note.
            layer: Where the counts are. By default the layer 'counts', or else X.
            min_cells: A sample with fewer cells is left out, with a note.
            subset: The cells to use, by conditions on `obs` or by the names of their samples.
            **keywords: As for `Study`.
        """
        sums = load_pseudobulk(
            cells,
            sample,
            layer=layer,
            cell_type=cell_type,
            min_cells=min_cells,
            subset=subset,
            scale=keywords.get("scale", "auto"),
        )
        if cell_type is None:
            return cls(sums[None], contrast=contrast, **keywords)
        studies, reasons = {}, {}
        name = keywords.pop("name", None)
        for kind, summed in sums.items():
            try:
                own_name = f"{name} {kind}" if name else kind
                study = cls(summed, contrast=contrast, name=own_name, **keywords)
                require_replicates(study.fit)
                studies[str(kind)] = study
            except InputError as error:
                reasons[kind] = f"Left out the cell type {kind!r}: {error}"
        if not studies:
            fullest = max(sums, key=lambda kind: len(sums[kind].content.samples))
            raise InputError(f"No cell type can be analysed. {reasons[fullest]}")
        for study in studies.values():
            study.add_history(list(reasons.values()))
        return studies

    def add_history(self, notes: Sequence[str], **inputs: dict[str, Any]) -> None:
        """Record decisions and inputs that came before the study's own."""
        self.notes = (*notes, *self.notes)
        self.record["inputs"] |= inputs
        draft = self._draft
        self._draft = replace(draft, notes=(*notes, *draft.notes), inputs=draft.inputs | inputs)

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
        notes = [*draft.notes, *(id_map.notes if id_map else ())]
        genes = translate(draft.identifiers.genes, id_map.content if id_map else None, notes)
        self.fit = draft.data.fit(self.name or "study", genes, notes)
        self.notes, self._choice = tuple(notes), id_map
        self.record = {
            "options": draft.options | {"species": self.species},
            "inputs": draft.inputs
            | ({"id_map": id_map.source} if id_map and id_map.source else {}),
        }


def make_study(**keywords: Any) -> Study:
    """The study that a row of the studies table, or the command line's flags, describe."""
    shared = {"id_map", "name", "species"}
    if "effects" in keywords:
        _refuse_others(keywords, {"effects", "group_sizes", "columns", *shared}, "gene effects")
        return Study.from_effects(**keywords)
    if "expression" not in keywords:
        raise InputError("Give an expression matrix, or a table of gene effects with --effects.")
    shared |= {"expression", "samples", "contrast", "design", "block", "scale", "subset", "layer"}
    shared.add("normalize")
    if "pseudobulk" not in keywords:
        _refuse_others(keywords, shared, "a matrix without --pseudobulk")
        return Study(**keywords)
    _refuse_others(keywords, {"pseudobulk", "min_cells", "cell_type", *shared}, "pseudobulk")
    return Study.pseudobulk(keywords.pop("expression"), keywords.pop("pseudobulk"), **keywords)


def _refuse_others(keywords: dict[str, Any], allowed: set[str], kind: str) -> None:
    if others := sorted(set(keywords) - allowed):
        raise InputError(f"{examples(others)} cannot apply to {kind}. Leave that out.")

"""Collections by name: those that ship, and others, which are fetched once and kept."""

import hashlib
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from bayesgsa.core.errors import InputError, choose, examples
from bayesgsa.core.notes import note
from bayesgsa.io.files import File, read_file

MSIGDB_RELEASE = "2024.1"
_ADDRESSES = {
    "BAYESGSA_MSIGDB_URL": "https://data.broadinstitute.org/gsea-msigdb/msigdb/release",
    "BAYESGSA_ENRICHR_URL": "https://maayanlab.cloud/Enrichr",
}
_SPECIES = {"human": "Hs", "mouse": "Mm"}
_COLLECTIONS = {
    "hallmark": {"human": "h.all", "mouse": "mh.all"},
    "positional": {"human": "c1.all", "mouse": "m1.all"},
    "curated": {"human": "c2.all", "mouse": "m2.all"},
    "reactome": {"human": "c2.cp.reactome", "mouse": "m2.cp.reactome"},
    "wikipathways": {"human": "c2.cp.wikipathways", "mouse": "m2.cp.wikipathways"},
    "kegg": {"human": "c2.cp.kegg_legacy"},
    "go": {"human": "c5.go", "mouse": "m5.go"},
    "go_bp": {"human": "c5.go.bp", "mouse": "m5.go.bp"},
    "go_cc": {"human": "c5.go.cc", "mouse": "m5.go.cc"},
    "go_mf": {"human": "c5.go.mf", "mouse": "m5.go.mf"},
    "cell_types": {"human": "c8.all", "mouse": "m8.all"},
}
# A collection's code, the release that brought it, and its code before.
_RENAMED = {
    "c2.cp.kegg_legacy": ((2023, 2), "c2.cp.kegg"),
    "c5.go": ((7, 2), "c5.all"),
    **{f"c5.go.{part}": ((7, 2), f"c5.{part}") for part in ("bp", "cc", "mf")},
}
_MSIGDB_CODE = re.compile(r"(?:m?h|[cm]\d)(?:\.\w+)+|msigdb")
_RELEASE = re.compile(r"v?(\d+(?:\.\d)+)(?:\.(hs|mm))?(?:\.symbols)?")
_FILE_NAME = re.compile(r".*\.(?:gmt|gmx|grp|txt|tsv|csv|xlsx|gz)|.*[/\\].*", re.IGNORECASE)
_ENRICHR_NAME = re.compile(r"enrichr:([\w.-]+)|([a-z][\w-]*_20\d\d\w*)", re.IGNORECASE)
_SECONDS_TO_ANSWER = 30


def check_species(species: str | None) -> str | None:
    return None if species is None else choose(species, _SPECIES, "species")


def is_collection_name(source: object) -> bool:
    return isinstance(source, str) and not (_FILE_NAME.fullmatch(source) or Path(source).is_file())


def fetch_collection(text: str, species: str | None, shipped: Path) -> File:
    """A GMT file for a name such as 'hallmark', 'h.all@2023.1' or 'enrichr:NAME'."""
    if library := _ENRICHR_NAME.fullmatch(text):
        name = library[1] or library[2]
        query = f"geneSetLibrary?mode=text&libraryName={name}"
        file = _fetch("BAYESGSA_ENRICHR_URL", query, f"{name}.gmt", name)
        note(f"Used Enrichr's library {name}.")
        return file
    code, version = _msigdb_names(text, species)
    stored = f"{code}.v{version}.symbols.gmt"
    if (packed := shipped / f"{stored}.gz").is_file():
        file = read_file(packed)
        digest = hashlib.sha256(file.data).hexdigest()
        file = replace(file, source={"file": stored, "sha256": digest, "release": version})
    else:
        file = _fetch("BAYESGSA_MSIGDB_URL", f"{version}/{stored}", stored, version)
    name = next((name for name, codes in _COLLECTIONS.items() if code in codes.values()), code)
    note(f"Used MSigDB's {name} sets, release {version}.")
    return file


def _msigdb_names(text: str, species: str | None) -> tuple[str, str]:
    """The collection's code and the release, as MSigDB spells them in that release."""
    name, *rest = re.split(r"@|\.v(?=\d)", text.lower().replace("-", "_"), maxsplit=1)
    if name not in _COLLECTIONS and not _MSIGDB_CODE.fullmatch(name):
        raise InputError(
            f"There is no file or collection {text!r}. Give a path, 'enrichr:NAME', or one of "
            f"{examples(_COLLECTIONS, 20)}."
        )
    if not (release := _RELEASE.fullmatch(rest[0] if rest else MSIGDB_RELEASE)):
        raise InputError(f"Write {text!r} as a collection and a release, as in 'hallmark@2023.1'.")
    number = tuple(map(int, release[1].split(".")))
    # Before 2022 there was one release, for the human, and its name had no species.
    of_release = {"hs": "human", "mm": "mouse", None: "human" if number < (2022,) else None}[
        release[2]
    ]
    if "." in name:
        species = "mouse" if name[0] == "m" else "human"
    if not (species := species or of_release):
        raise InputError(
            f"The collection {name!r} needs --species human or --species mouse. For another "
            "species, give a file of its gene sets."
        )
    if of_release not in (None, species):
        raise InputError(f"{text!r} is not a release for the {species}. Write '{name}@2024.1'.")
    if species not in _COLLECTIONS.get(name, _SPECIES):
        raise InputError(f"MSigDB has no {name!r} for the {species}. Try 'reactome'.")
    code = _COLLECTIONS.get(name, {}).get(species, name)
    since, former = _RENAMED.get(code, ((), code))
    version = release[1] + (f".{_SPECIES[species]}" if number > (2022,) else "")
    return former if number < since else code, version


def _fetch(variable: str, tail: str, stored: str, release: str) -> File:
    import pooch

    url = f"{(os.environ.get(variable) or _ADDRESSES[variable]).rstrip('/')}/{tail}"
    shown = re.sub(r"^(\w+://)?.*@", r"\1", url, flags=re.DOTALL)  # Without a name and password.
    cache = Path(os.environ.get("BAYESGSA_CACHE") or pooch.os_cache("bayesgsa")).expanduser()
    advice = f"Get it elsewhere, and either give it to --sets or save it as {cache / stored}."
    file, cause = _if_whole(cache / stored), "it is incomplete, or is a web page; check the name"
    if file is None:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            (cache / stored).unlink(missing_ok=True)
            with tempfile.TemporaryDirectory(dir=cache) as waiting:
                path = Path(waiting, stored)
                pooch.HTTPDownloader(timeout=_SECONDS_TO_ANSWER)(url, str(path), None)
                if file := _if_whole(path):
                    path.replace(cache / stored)
        except (OSError, ValueError) as error:
            # The error's own text may hold the password.
            status = getattr(getattr(error, "response", None), "status_code", None)
            file, cause = None, f"the server answered {status}" if status else type(error).__name__
    if file is None:
        raise InputError(f"Could not download {shown} ({cause}). {advice}")
    origin = {"file": stored, "sha256": file.source["sha256"], "url": shown, "release": release}
    return replace(file, source=origin)


def _if_whole(path: Path) -> File | None:
    """A GMT file has tabs in every line, and ends with a line break."""
    try:
        file = read_file(path)
    except InputError:
        return None
    lines = file.lines()
    is_table = lines[0].count("\t") > 1 and all("\t" in line for line in lines)
    return file if is_table and lines[0].strip()[0] != "<" and file.data.endswith(b"\n") else None

"""Data flows one way, and start-up loads only what a command needs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import bayesgsa

SOURCE = Path(bayesgsa.__file__).parent
MAY_IMPORT = {
    "core": set(),
    "io": {"core"},
    "resources": {"core"},
    "inputs": {"core", "io", "resources"},
    "design": {"core", "inputs"},
    "genes": {"core", "io", "inputs", "design"},
    "methods": {"core", "resources", "design", "genes"},
    "results": {"core", "io", "design", "genes", "methods"},
    "report": {"core", "results"},
    "simulate": {"core"},
    "top": {"core", "io", "inputs", "design", "genes", "methods", "results", "report"},
    "batching": {"top", "core", "io", "inputs", "genes", "methods", "report"},
    "cli": {"top", "core", "io", "inputs", "methods", "results", "report", "simulate", "batching"},
}


def layer(parts):
    return parts[0] if parts and parts[0] in MAY_IMPORT else "top"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_follow_the_layers():
    wrong = []
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__main__.py"}:
        own = layer(path.relative_to(SOURCE).parts)
        for name in imported(path):
            package, *parts = name.split(".")
            if package == "bayesgsa" and layer(parts) not in {own, *MAY_IMPORT[own]}:
                wrong.append(f"{path.relative_to(SOURCE)} imports {name}")
    assert not wrong


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import bayesgsa.cli.main", {"numpy", "pandas", "rich"}),
        (
            "from tests.helpers import *; import bayesgsa; values, sheet, sets = two_groups(); "
            "bayesgsa.analyze(bayesgsa.Study(values, sheet, CONTRAST), sets).save(sys.argv[1])",
            {"anndata", "formulaic", "matplotlib", "numba", "scipy.optimize", "scipy.stats"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, absent, tmp_path):
    command = [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)", tmp_path / "out"]
    loaded = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[1]).split()
    assert "bayesgsa" in loaded
    assert not absent.intersection(loaded)


def test_every_public_name_loads():
    assert all(getattr(bayesgsa, name) for name in bayesgsa.__all__)

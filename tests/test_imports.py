"""The layout of docs/architecture.md: imports point down, never in a circle, and heavy ones wait."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the bottom up. A module may import from its own floor and from those below.
FLOORS = [
    {"errors", "files", "interrupts", "tables"},
    {"kernel"},
    {"boards"},
    {"levels"},
    {"game", "sandbox", "shots", "effort", "saving", "replay"},
    {"render"},
    {"envs", "registry", "sb3", "sb3_agent", "agent"},
    {"difficulty"},
    {"viewer"},
    {"cli", "__main__", "__init__"},
]
FLOOR = {room: floor for floor, rooms in enumerate(FLOORS) for room in rooms}


def imports(path):
    """The dotted name of everything that a source file imports, anywhere in it."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


def floor_of(name):
    """`pegenv` itself, and the names that it exports, come from every floor, and so count as the top."""
    return FLOOR.get([*name.split("."), "__init__"][1], FLOOR["__init__"])


def test_imports_point_down():
    upward = []
    for path in (ROOT / "pegenv").rglob("*.py"):
        room = path.relative_to(ROOT / "pegenv").parts[0].removesuffix(".py")
        for name in imports(path):
            top = name.split(".")[0]
            if top in ("agents", "pegenv_agents") or (top == "pegenv" and floor_of(name) > FLOOR[room]):
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    """An import inside a function, or only for types, counts too."""
    paths = [path for package in ("pegenv", "agents") for path in (ROOT / package).rglob("*.py")]
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in paths
    }
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)}
        for module, path in modules.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_agents_import_each_other_relatively():
    """They are installed under another name than their folder's."""
    sources = [path.read_text(encoding="utf-8") for path in (ROOT / "agents").rglob("*.py")]
    nodes = [
        node for source in sources for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)
    ]
    assert [node.module for node in nodes if not node.level and node.module.split(".")[0] == "agents"] == []


@pytest.mark.parametrize(
    ("program", "unwanted"),
    [
        ("import pegenv", "numba torch pygame matplotlib"),
        ("from pegenv.cli import main; main(['--help'])", "torch pygame matplotlib"),
    ],
)
def test_starting_up_loads_nothing_heavy(program, unwanted):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    run = subprocess.run(
        [sys.executable, "-c", f"{report}; {program}"], capture_output=True, text=True, check=True
    )
    assert "pegenv" in run.stderr.split()
    assert set(run.stderr.split()) & set(unwanted.split()) == set()

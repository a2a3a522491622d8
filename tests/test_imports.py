"""The layout of docs/architecture.md: imports point down, never in a circle, and heavy ones wait."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pegenv

ROOT = Path(__file__).parents[1]
# From the bottom up. A module may import from its own floor and from those below.
FLOORS = [
    {"support", "_version"},
    {"kernel.compiler"},
    {"kernel.state"},
    {"kernel"},
    {"boards"},
    {"levels"},
    {"game", "replay"},
    {"render"},
    {"envs", "sb3"},
    {"evaluation", "sb3_agent"},
    {"difficulty"},
    {"viewer"},
    {"cli"},
    {"toolkit", "__main__", "__init__"},
]
FLOOR = {room: floor for floor, rooms in enumerate(FLOORS) for room in rooms}
MODULE_IN_TEXT = re.compile(r"(pegenv(\.\w+)+)[.:]?\w*")


def sources(package):
    return sorted(path for pattern in ("*.py", "*.pyi") for path in (ROOT / package).rglob(pattern))


def imports(path, text=None):
    """The dotted name of everything that a source file imports, anywhere in it, or names in a string."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(text or path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)
        elif isinstance(node, ast.Constant):
            named = MODULE_IN_TEXT.fullmatch(str(node.value))
            if named and named[1].split(".")[1] in FLOOR:  # Not a group of entry points, or a file.
                yield named[1]


def floor_of(name):
    """`pegenv` itself, and the names that it exports, come from every floor, and so count as the top."""
    parts = name.split(".")[1:]
    return FLOOR.get(".".join(parts[:2]), FLOOR.get("".join(parts[:1]), FLOOR["__init__"]))


def test_an_import_by_string_is_seen():
    text = 'resolve_name("pegenv.envs.alone:observe_game"); import_module(f"pegenv.cli.commands.{name}")'
    assert list(imports(ROOT / "pegenv" / "any.py", text)) == ["pegenv.envs.alone", "pegenv.cli.commands"]


def test_imports_point_down():
    upward = []
    for path in sources("pegenv"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        assert module.split(".")[1] in FLOOR, f"{module} is on no floor"
        for name in imports(path):
            top = name.split(".")[0]
            if top in ("agents", "pegenv_agents") or (top == "pegenv" and floor_of(name) > floor_of(module)):
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []


def test_agents_use_only_public_names():
    modules = pegenv, pegenv.toolkit, pegenv.sb3
    public, private = {f"{module.__name__}.{name}" for module in modules for name in module.__all__}, []
    for path in sources("agents"):
        private += [name for name in imports(path) if name.split(".")[0] == "pegenv" and name not in public]
        private += [
            f"{path.name}: {ast.unparse(node)}"
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.Attribute)
            and re.match("_[a-z]", node.attr)
            and ast.unparse(node.value) != "self"
        ]
    assert private == []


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

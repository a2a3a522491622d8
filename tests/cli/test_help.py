import json
import re
import shlex
from importlib.metadata import entry_points
from pathlib import Path

import gymnasium as gym
import pytest
import typer

import pegenv
from pegenv.cli import COMMANDS
from pegenv.cli.app import PLUGIN_GROUP, build
from pegenv.support.errors import suggest

EVERY_COMMAND = [*COMMANDS, *entry_points(group=PLUGIN_GROUP).names]


@pytest.mark.parametrize("name", EVERY_COMMAND)
def test_help_shows_no_types_and_has_examples_that_the_command_takes(cli, name):
    status, out, _ = cli(name, "--help")
    assert status == 0 and not re.search(r" <\w", out)
    examples = re.findall(r"^ +pegenv (.*)$", out.partition("Examples:\n")[2], re.MULTILINE)
    assert examples
    command = typer.main.get_command(build(COMMANDS, name)).commands[name]
    for first, *args in (shlex.split(each, comments=True) for each in examples):
        assert first == name
        command.make_context(name, args)  # Raises for a wrong or missing option.


def test_an_option_shows_what_to_type_after_it(cli):
    text = " ".join(cli("eval", "-h").out.split())
    assert "--games N Exactly so many are played. [default: 1000]" in text
    assert "--json Print JSON" in text and "--split train|test|validation" in text and "`pegenv list`" in text


@pytest.mark.parametrize("name", EVERY_COMMAND)
def test_every_option_that_takes_a_value_names_it(name):
    command = typer.main.get_command(build(COMMANDS, name)).commands[name]
    assert [each.name for each in command.params if not (each.metavar or each.is_flag)] == []


def test_the_first_page_names_every_command(cli):
    assert set(EVERY_COMMAND) <= set(re.findall(r"^  (\w+)  ", cli("--help").out, re.MULTILINE))


def test_list_describes_what_is_installed(cli):
    found = json.loads(cli("list", "--json").out)
    assert {"random", "expert", "ppo"} <= {agent["name"] for agent in found["agents"]}
    assert not [agent for agent in found["agents"] if "no description" in agent["summary"]]
    assert all(
        entry["summary"] and Path(entry["path"]).is_file() for entry in found["recipes"] + found["boards"]
    )
    out = cli("list", "recipes").out
    assert "\n  ppo-lanes " in out and "aimer" not in out


@pytest.mark.parametrize(("rank", "name"), [("Squire", "easy"), ("knight", "normal"), ("WARLORD", "hard")])
def test_a_rank_stands_for_its_preset(cli, tmp_path, rank, name):
    level = pegenv.make_level("siege", 7, name)
    assert cli("export", "siege:7", tmp_path / "level.json", "--preset", rank).status == 0
    assert pegenv.make_level("siege", 7, rank) == level
    assert pegenv.load_board(tmp_path / "level.json") == level.replace(physics=2)
    env = gym.make("pegenv/Siege-v0", preset=rank)
    env.reset(options={"level": 7})
    assert env.unwrapped.game.board == level


def test_a_wrong_preset_is_told_of_both_names(cli):
    status, _, err = cli("show", "siege:7", "--preset", "tough")
    assert status == 2 and "easy" in err and "warlord" in err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("ornage", "orange"), ("widht", "width"), ("hieght", "height"), ("bra", "bar"), ("rad", "radius")],
        *[("speed", "max_speed"), ("angle", None), ("rotation", None), ("colour", None), ("", None)],
    ],
)
def test_only_a_likely_slip_gets_a_suggestion(typed, meant):
    choices = ["orange", "width", "height", "bar", "radius", "max_speed", "motion", "count"]
    assert suggest(typed, choices) == (
        f"did you mean '{meant}'?" if meant else f"choose from: {', '.join(choices)}"
    )


@pytest.mark.parametrize("key", ["pegs", "fixtures"])
def test_the_list_of_shapes_has_rail(key):
    with pytest.raises(pegenv.BoardError, match=rf"{key}\[0\].shape: .* circle, bar, capsule, rail$"):
        pegenv.Board.from_dict({"picture": "o", key: [{"shape": "polygon", "points": [[9, 9], [99, 99]]}]})

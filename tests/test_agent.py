import sys

import pytest
from pegenv_agents.scripted.search import Search

from pegenv.evaluation.agent import Agent, load_agent
from pegenv.support.errors import UserError
from tests.difficulty import specimens


def test_options_are_converted_by_the_agents_annotations():
    assert load_agent("search:shots=8, objective=win") == Search(shots=8, objective="win")
    assert load_agent("search") == Search()


@pytest.mark.parametrize("attribute", ["Plumb", "plumb"])
def test_a_users_class_or_object_is_an_agent(attribute):
    assert isinstance(load_agent(f"tests.difficulty.specimens:{attribute}"), specimens.Plumb)


def test_a_module_is_found_in_the_current_folder(tmp_path, monkeypatch):
    source = "class Mine:\n    def act(self, obs, envs): ...\ndef make(): return Mine()\n"
    (tmp_path / "an_agent_of_mine.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry not in ("", ".")])
    assert isinstance(load_agent("an_agent_of_mine:make"), Agent)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("serch", "did you mean 'search'"),
        ("", "no agent or file"),
        ("x" * 5000, "no agent or file"),
        ("runs/missing", "no agent or file"),
        ("search:shots=0", "shots=0"),
        ("search:shots=many", "shots=many"),
        ("search:objective=fun", "'score' or 'win'"),
        ("search:depth=2", "takes shots=..., objective=..."),
        ("search:shots", "cannot read the option"),
        ("random:shots=3", "takes no options"),
        ("novice:scale=2", "takes no options"),
        ("no_such_module:Agent", "No module named"),
        ("math:nothing", "has no attribute"),
        ("math:pi", "is not an agent"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(spec, message):
    with pytest.raises(UserError, match=message):
        load_agent(spec)

"""A second scale is a class and a line in the table, and leaves the first as it is."""

import json

import pytest
from pegenv_agents.ladder import Player

import pegenv
from pegenv.difficulty.scales import SCALES
from pegenv.difficulty.scales.v1 import Scale1
from pegenv.errors import UserError
from tests.difficulty.specimens import CHANCY


class Scale2(Scale1):
    version, skills = 2, {"hasty": 20.0, "careful": 60.0}

    def players(self):
        return {"hasty": Player((2,), 2.0), "careful": Player((16, 4), 0.2)}


def test_two_scales_stand_side_by_side(monkeypatch, tmp_path):
    alone = pegenv.rate(CHANCY, games=20).rows()
    monkeypatch.setitem(SCALES, "ladder-2", Scale2())
    journal, ratings = tmp_path / "sweep.jsonl", {}
    for agents in ("ladder", "ladder-2", "random") * 2:
        ratings[agents] = pegenv.sweep([CHANCY], agents, games=20, journal=journal)["0"]
    assert [json.loads(line)["scale"] for line in journal.read_text().splitlines()[1:]] == [1, 2, None]
    assert ratings["ladder"].rows() == alone
    second = ratings["ladder-2"]
    assert [(row["scale"], row["skill"]) for row in second.rows()] == [(2, 20), (2, 60)]
    expected_wins = 40 * Scale2().ladder_win_rate(second.difficulty.value)
    assert expected_wins == pytest.approx(second.total.wins, abs=0.05)
    with pytest.raises(UserError, match="different scales"):
        pegenv.write_report(tmp_path / "report.html", ratings)

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from pegenv_agents.scripted.search import Search

import pegenv
from pegenv.difficulty import sweeps
from pegenv.difficulty.journal import Journal
from pegenv.difficulty.reuse import fingerprint, identity_of
from pegenv.difficulty.sampling import Sampling
from pegenv.evaluation.agent import built_in_agents
from pegenv.evaluation.lineup import gather_players
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CHANCY, QUOTA, Plumb

BOARDS = {f"{balls} balls": CHANCY.replace(balls=balls) for balls in range(1, 7)}
REQUEST = {"agents": ["novice", "random"], "games": 40}
LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}
PLUMB = "tests.difficulty.specimens:Plumb"
SAMPLE = Path(__file__).parents[1] / "data/formats/v1/journal.jsonl"


@pytest.fixture(scope="module")
def expected():
    return {label: pegenv.rate(board, **REQUEST) for label, board in BOARDS.items()}


@pytest.fixture
def played(monkeypatch):
    """The boards that sweeps really play."""
    boards, play = [], sweeps.play_each
    monkeypatch.setattr(sweeps, "play_each", lambda board, **how: boards.append(board) or play(board, **how))
    return boards


@pytest.mark.parametrize(("lines", "torn_bytes"), [(0, 0), (1, 0), (3, 0), (3, 25), (6, -1), (7, 0)])
def test_a_sweep_killed_anywhere_resumes_with_nothing_lost_or_repeated(
    tmp_path, expected, played, lines, torn_bytes
):
    journal = tmp_path / "sweep.jsonl"
    pegenv.sweep(BOARDS, journal=journal, **REQUEST)
    whole = [*journal.read_bytes().splitlines(keepends=True), b""]
    journal.write_bytes(b"".join(whole[:lines]) + whole[lines][:torn_bytes])
    played.clear()
    assert pegenv.sweep(BOARDS, journal=journal, batch_size=7, **REQUEST) == expected
    assert played == list(BOARDS.values())[max(lines - 1, 0) :]
    assert journal.read_bytes() == b"".join(whole)


def test_ctrl_c_waits_for_a_result_to_be_written(tmp_path, expected, monkeypatch, ctrl_c):
    journal, players = Journal(tmp_path / "sweep.jsonl"), expected["1 balls"].players
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "open", lambda path, mode: ctrl_c() or open(path, mode))  # noqa: PTH123, SIM115
        journal.add("key", "board", players)
    assert Journal(journal.path).results == {"key": players}


def test_results_are_written_as_they_come(tmp_path):
    journal, lines = tmp_path / "sweep.jsonl", []
    pegenv.sweep(
        BOARDS, journal=journal, progress=lambda _: lines.append(journal.read_text().count("\n")), **REQUEST
    )
    assert lines == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"games": 41}, {"noise": 2}, {"agents": "novice"}, {"precision": 0.2}]
)
def test_another_question_is_not_answered_from_the_journal(tmp_path, played, change):
    for request in (REQUEST, REQUEST | change):
        pegenv.sweep({"board": CHANCY}, journal=tmp_path / "sweep.jsonl", **request)
    assert len(played) == 2


def test_an_edited_board_or_agent_is_rated_again(tmp_path, played, monkeypatch):
    source = tmp_path / "edited_agent.py"
    source.write_text("from tests.difficulty.specimens import Plumb\n")
    monkeypatch.syspath_prepend(tmp_path)
    request = {"agents": "edited_agent:Plumb", "games": 2, "journal": tmp_path / "sweep.jsonl"}
    for board in (CHANCY, CHANCY, CHANCY.replace(balls=9)):
        pegenv.sweep({"board": board}, **request)
    source.write_text("from tests.difficulty.specimens import Centred as Plumb\n")
    del sys.modules["edited_agent"]
    pegenv.sweep({"board": CHANCY}, **request)
    assert [board.balls for board in played] == [3, 9, 3]


WEIGHTED = """
import functools
from pathlib import Path
import numpy as np

{top}

class Agent:
    env_kwargs = {{"action_mode": "integer"}}

    def __init__(self):
        {made}

    def act(self, obs, envs):
        return np.tile([{weights}[0], 0, 65536], (envs.num_envs, 1))
"""


@pytest.mark.parametrize(
    ("top", "made", "weights", "changed"),
    [
        # A change that the first games do not show is known from the agent itself.
        ("", "self.weights = np.load('w.npy')", "self.weights", [9000, 1]),
        ("", "self.file = Path('w.npy')", "np.load(self.file)", [9000, 1]),
        ("import torch", "self.weights = torch.tensor(np.load('w.npy'))", "self.weights.numpy()", [9000, 1]),
        # What its code reads for itself is known from the first games.
        ("WEIGHTS = np.load('w.npy')", "pass", "WEIGHTS", [30000, 0]),
        ("", "pass", "np.load(Path(__file__).with_name('w.npy'))", [30000, 0]),
        (
            "@functools.cache\ndef read(): return np.load('.'.join(['w', 'npy']))",
            "pass",
            "read()",
            [30000, 0],
        ),
    ],
)
def test_an_agent_whose_weights_changed_plays_again(tmp_path, monkeypatch, top, made, weights, changed):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("weighted.py").write_text(WEIGHTED.format(top=top, made=made, weights=weights))
    reused = []
    for values in ([9000, 0], [9000, 0], changed, changed):
        np.save("w.npy", values)
        (rating,) = pegenv.sweep([CHANCY], "weighted:Agent", games=20, journal="sweep.jsonl").values()
        assert rating == pegenv.rate(CHANCY, "weighted:Agent", games=20)
        reused.append(rating.reused)
        del sys.modules["weighted"]
    assert reused == [False, True, False, True]


def test_an_agent_that_cannot_be_identified_always_plays_again(tmp_path, played):
    agent = Plumb()
    agent.lock = threading.Lock()
    for _ in range(2):
        pegenv.sweep([CHANCY], agent, games=2, journal=tmp_path / "sweep.jsonl")
    assert len(played) == 2


def test_an_identity_has_the_files_of_an_agents_classes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "parent.py").write_text(
        "from tests.difficulty.specimens import Plumb\nclass Base(Plumb): ...\n"
    )
    (tmp_path / "child.py").write_text("from parent import Base\nclass Agent(Base): ...\n")
    agent = pegenv.load_agent("child:Agent")
    seen = [identity_of(agent), identity_of(agent)]
    for name in ("child", "parent"):
        with (tmp_path / f"{name}.py").open("a") as file:
            file.write("LATE_RULE = 1\n")
        seen.append(identity_of(agent))
    assert [seen.index(each) for each in seen] == [0, 0, 2, 3]


@pytest.mark.parametrize("blank", ["\n", "\r\n", "  \n\n", " "])
def test_blank_lines_are_no_damage(tmp_path, blank):
    journal, reused = tmp_path / "sweep.jsonl", []
    for boards in ([CHANCY], [CHANCY, QUOTA], [CHANCY, QUOTA]):
        reused.append([each.reused for each in pegenv.sweep(boards, journal=journal, **REQUEST).values()])
        journal.write_bytes(journal.read_bytes() + blank.encode())
    assert reused == [[False], [True, False], [True, True]]


def test_a_journal_of_release_0_1_keeps_its_lines_and_its_boards_play_again(tmp_path):
    journal = Path(shutil.copy(SAMPLE.with_name("journal-agents.jsonl"), tmp_path))
    _, *lines = journal.read_text().splitlines()
    assert [pegenv.sweep([CHANCY], games=20, journal=journal)["0"].reused for _ in range(2)] == [False, True]
    header, *old, new = journal.read_text().splitlines()
    assert (json.loads(header)["format"], old, json.loads(new)["scale"]) == (2, lines, 3)


def test_agents_of_one_class_are_not_mistaken_for_each_other(tmp_path, played):
    for shots in (2, 2, 3):
        pegenv.sweep([CHANCY], Search(shots), games=2, journal=tmp_path / "sweep.jsonl")
    assert len(played) == 2


@pytest.mark.parametrize("name", ["mine", "ppo", "search:mine", "folder"])
def test_agents_under_one_name_are_not_mistaken_for_each_other(tmp_path, played, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    for shots in (2, 2, 30):
        ratings = pegenv.sweep([CHANCY], {name: Search(shots)}, games=20, journal="sweep.jsonl")
        assert ratings == {"0": pegenv.rate(CHANCY, {name: Search(shots)}, games=20)}
    assert len(played) == 2


def test_every_built_in_agent_is_known_again_by_another_process():
    code = (
        "from pegenv.evaluation.agent import built_in_agents\n"
        "from pegenv.difficulty.reuse import fingerprint\n"
        "from pegenv.evaluation.lineup import gather_players\n"
        "from pegenv.difficulty.sampling import Sampling\n"
        "print(fingerprint(gather_players(built_in_agents()), Sampling()))"
    )
    players = gather_players(built_in_agents())
    pegenv.rate(CHANCY, players, games=1)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == fingerprint(
        players, Sampling()
    )


def test_boards_may_be_listed_or_given_by_path(tmp_path, expected):
    CHANCY.save(path := tmp_path / "chancy.toml")
    ratings = pegenv.sweep([BOARDS["1 balls"], path], **REQUEST)
    assert ratings == {"0": expected["1 balls"], str(path): pegenv.rate(path, **REQUEST)}
    assert pegenv.sweep({"mine": path}, **REQUEST) == {"mine": expected["3 balls"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("my notes", "not a journal"),
        ('{"format": 1, "pegs": []}\n', "not a journal"),
        ('{"format": 3, "journal": "pegenv rate"}\n', "upgrade"),
        ('{"format": 1, "journal": "pegenv rate"}\n{"key": 1}\n', "line 2 is damaged"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_left_as_it_is(tmp_path, text, message):
    (path := tmp_path / "file").write_text(text)
    with pytest.raises(UserError, match=message):
        pegenv.sweep(BOARDS, journal=path, **REQUEST)
    assert path.read_text() == text


def test_a_journal_of_format_1_still_opens(tmp_path):
    (players,) = Journal(shutil.copy(SAMPLE, tmp_path)).results.values()
    stored = json.loads(SAMPLE.read_text().splitlines()[1])["players"]["casual"]
    assert (players["casual"].games, players["casual"].wins) == (40, sum(stored["wins_by_shots"]))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.posix("SIGKILL")
def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path):
    distributed = pytest.importorskip("distributed")
    boards = {f"{balls} balls": CHANCY.replace(balls=balls) for balls in range(1, 25)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        alive = [cluster.workers[0].pid]

        def kill_a_worker(finished):
            if finished and alive:
                os.kill(alive.pop(), signal.SIGKILL)

        journal = tmp_path / "sweep.jsonl"
        ratings = pegenv.sweep(
            boards, scheduler=cluster.scheduler_address, journal=journal, progress=kill_a_worker, **REQUEST
        )
    assert not alive
    assert ratings == pegenv.sweep(boards, **REQUEST)
    assert sorted(json.loads(line)["board"] for line in journal.read_text().splitlines()[1:]) == sorted(
        boards
    )

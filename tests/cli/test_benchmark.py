import json

from pegenv.evaluation.tasks import TASKS


def test_json_has_an_object_for_each_agent_and_task(cli):
    status, out, _ = cli("benchmark", "random", "ppo", "--games", 4, "--json")
    rows = {(row["agent"], row["task"]): row for row in json.loads(out)}
    assert status == 0 and list(rows) == [(agent, task) for agent in ("random", "ppo") for task in TASKS]
    ppo, random = rows["ppo", "classic"], rows["random", "classic"]
    assert ppo["games"] == 4 and ppo["ci_low"] <= ppo["win_rate"] <= ppo["ci_high"]
    assert ppo["mean_score"] > random["mean_score"]
    assert ppo["lead_over"]["random"]["difference"] == ppo["win_rate"] - random["win_rate"] > 0


def test_the_tables_show_tasks_effort_and_leads(cli):
    status, out, _ = cli("benchmark", "random", "aimer", "--games", 4, "--task", "Wide")
    assert status == 0 and "Lead over random" in out and "classic" not in out
    assert [line.split()[-2] for line in out.splitlines() if line.startswith("wide")][:2] == ["0", "128"]


def test_the_last_table_is_by_track(cli):
    agents = "search:shots=1", "aimer", "random"
    out = cli("benchmark", *agents, "--games", 1, "--task", "arcade", "--split", "validation").out
    assert out.startswith("Benchmark 2, validation levels")
    assert [line.split()[:2] for line in out.splitlines()[-3:]] == [
        ["blind", "random"],
        ["preview", "aimer"],
        ["planner", "search:shots=1"],
    ]

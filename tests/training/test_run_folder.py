"""Whatever stops a run, and whoever else comes to its folder, no work is lost."""

import errno
import os
from pathlib import Path

import numpy as np
import pytest
import torch
from pegenv_agents.policies.archive import load_archive
from pegenv_agents.training.recipe_files import load_recipe
from pegenv_agents.training.run import train
from pegenv_agents.training.run_folder import locked, recipe_text
from pegenv_agents.training.stages import Trainer

from pegenv.support import saving


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "runs" / "first"


@pytest.fixture
def start(cli, tiny_file, folder):
    """Train for one round."""
    recipe = tiny_file("ppo")
    return lambda *more: cli("train", recipe, "--out", folder, "--steps", 256, *more)


@pytest.fixture
def no_chart(monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


pytestmark = pytest.mark.usefixtures("no_chart")  # Drawing takes longer than these runs do.


@pytest.mark.parametrize("more", [[], ["--resume"]])
def test_a_folder_in_use_is_refused(start, folder, more):
    with locked(folder):
        outcome = start(*more)
        assert (outcome.status, "in use by another run" in outcome.err) == (2, True)
        assert [file.name for file in folder.iterdir()] == [".train.lock"]


def test_a_run_holds_its_lock_while_it_trains(start, monkeypatch):
    rivals, train_round = [], Trainer.train_round

    def with_a_rival(stages, steps):
        rivals.append(start("--resume"))
        return train_round(stages, steps)

    monkeypatch.setattr(Trainer, "train_round", with_a_rival)
    assert start().status == 0
    assert ["in use by another run" in rival.err for rival in rivals] == [True]


def test_a_refused_run_leaves_no_folder(start, folder):
    assert start("--set", "env.board=nowhere.toml").status == 2
    assert not folder.parent.exists()


@pytest.mark.parametrize("files_written", [0, 1, 2])
def test_a_run_starts_again_after_a_full_disk(start, monkeypatch, files_written):
    room = [None] * files_written

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        assert "No space left" in start().err
    assert start(*["--resume"] * (files_written == 1)).status == 0


def test_a_run_starts_beside_its_own_recipe_and_clears_drafts(start, tiny, folder):
    saving.write_atomically(folder / "recipe.toml", recipe_text(tiny("ppo", "steps=256")))
    (folder / ".draft-0123.npz").write_text("half a checkpoint")
    assert start().status == 0
    assert list(folder.glob(".*")) == []


@pytest.mark.parametrize("allocate", [torch.empty, np.empty], ids=["torch", "numpy"])
def test_a_run_out_of_memory_says_so_and_starts_again_smaller(start, monkeypatch, allocate):
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "train_round", lambda *_: allocate(2**58))
        outcome = start()
    assert (outcome.status, "out of memory; lower env.num_envs" in outcome.err) == (2, True)
    assert start("--set", "policy.width=4").status == 0


@pytest.mark.parametrize("name", ["recipe.toml", "progress.csv", "agent.npz"])
def test_a_recipe_is_not_written_over(cli, tiny_file, tmp_path, name):
    path = tiny_file("ppo").rename(tmp_path / name)
    before = path.read_text()
    outcome = cli("train", path, "--out", tmp_path)
    assert (outcome.status, "choose another --out" in outcome.err, path.read_text()) == (2, True, before)


def test_a_run_does_not_write_among_its_boards(start, folder):
    folder.mkdir(parents=True)
    assert f"reads {folder}, and would write to it" in start("--set", f"env.board={folder}").err
    assert list(folder.iterdir()) == []


def test_a_run_resumed_from_its_edited_recipe_keeps_that_file(start, cli, folder):
    start()
    path = folder / "recipe.toml"
    path.write_text(edited := "# Twice as long.\n" + path.read_text().replace("steps = 256", "steps = 512"))
    assert cli("train", path, "--out", folder, "--resume").status == 0
    assert path.read_text() == edited
    assert load_archive(folder / "agent.npz").recipe == load_recipe(path)


@pytest.mark.parametrize(
    ("evaluations", "presses", "steps_kept"),
    [(2, 1, 256), (2, 2, 0), (1, 1, 0)],
    ids=["once in a save", "twice in a save", "before the last save and in it"],
)
def test_ctrl_c_during_a_save(tiny, folder, monkeypatch, capfd, ctrl_c, evaluations, presses, steps_kept):
    pending, savez = [], np.savez

    def interrupted_savez(*args, **arrays):
        savez(*args, **arrays)
        while pending:
            pending.pop()()

    def train_round(_, steps):
        pending.extend([ctrl_c] * presses)
        return steps + 256, {}

    monkeypatch.setattr(np, "savez", interrupted_savez)
    monkeypatch.setattr(Trainer, "train_round", train_round)
    with pytest.raises(KeyboardInterrupt):
        train(
            tiny("ppo", "steps=512", f"evaluation.times={evaluations}"), folder, on_round=lambda _: ctrl_c()
        )
    assert [load_archive(folder / name).steps for name in ("checkpoint.npz", "agent.npz")] == [steps_kept] * 2
    assert capfd.readouterr().err.count("Saving") == 1
    assert list(folder.glob(".*")) == []


def test_a_log_that_is_open_elsewhere_does_not_end_the_run(start, folder, monkeypatch):
    replace = Path.replace

    def replace_unless_open(draft, target):
        if target.name == "progress.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_unless_open)
        patch.setattr(saving, "REPLACE_PAUSES", ())
        outcome = start()
    assert (outcome.status, "progress.csv is not updated" in outcome.err) == (0, True)
    assert start("--resume").status == 0
    assert (folder / "progress.csv").read_text().splitlines()[1].startswith("256,")

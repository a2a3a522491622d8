import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pegenv.support import saving
from pegenv.support.errors import UserError, command_line, printable, require_extra
from pegenv.support.reading import MAX_FILE_BYTES, read_table, read_text
from pegenv.support.saving import atomic_path, claimed, write_atomically

TEXT = 'name = "Château"\nballs = 3\n'
ENCODINGS = [
    ("", "utf-8"),
    ("", "cp1252"),
    *(("\ufeff", each) for each in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_text_reads_alike_however_it_was_saved(tmp_path, mark, encoding, newline):
    path = tmp_path / "file.toml"
    path.write_bytes((mark + TEXT.replace("\n", newline)).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("#o□#", "utf-8"), ("#.□#o#", "utf-8-sig"), (".\xa0##", "utf-8"), (".ñ.éé", "cp1252"), ("", "utf-8")],
)
def test_a_picture_is_read_though_it_is_unlike_prose(tmp_path, text, encoding):
    (tmp_path / "picture.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "picture.txt") == text


def test_a_no_break_space_stays_in_a_valid_file(tmp_path):
    (tmp_path / "file.toml").write_text('name = "a\xa0b"', encoding="utf-8")
    assert read_table(tmp_path / "file.toml") == {"name": "a\xa0b"}


REFUSED = {
    "syntax.toml": (b"balls = 3\ndrain = south\n", r"not valid TOML.*line 2.*'drain = south'"),
    "syntax.json": (b'{\n"balls": three}', r"not valid JSON.*line 2.*three"),
    "twice.json": (b'{"balls": 3, "balls": 4}', "'balls' is given twice"),
    "pasted.toml": ("balls\xa0= 3".encode(), "line 1.*retype its no-break spaces"),
    "unmarked.toml": ("balls = 3".encode("utf-16-le"), "save it as plain text, in UTF-8"),
    "empty.json": (b" \n", "the file is empty"),
    "list.json": (b"[1, 2]", "not a list"),
    "image.toml": (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
    "large.toml": (b"#" * (MAX_FILE_BYTES + 1), "larger than the limit of 1,048,576 bytes"),
    "deep.json": (b'{"a":' * 17 + b"1" + b"}" * 17, "nested more than 16 deep"),
    "bottomless.json": (b"[" * 500_000, "nested more than 16 deep"),
    "bottomless.toml": (b"a = " + b"[" * 500_000, "nested more than 16 deep"),
    "dotted.toml": (b"a" + b".a" * 400_000 + b" = 1", "nested more than 16 deep"),
    "digits.toml": (b"a = " + b"9" * 100_000, "not valid TOML"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, name):
    content, message = REFUSED[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        read_table(tmp_path / name)


@pytest.mark.posix("the error EISDIR on reading")
def test_what_is_no_file_is_named(tmp_path):
    with pytest.raises(UserError, match="absent: cannot be read: No such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(UserError, match="cannot be read: Is a directory"):
        read_text(tmp_path)


@pytest.fixture
def good(tmp_path):
    path = tmp_path / "good.txt"
    path.write_text("good")
    return path


@pytest.mark.parametrize("mishap", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(good, mishap):
    with pytest.raises(type(mishap)) as raised, atomic_path(good) as draft:
        draft.write_text("ha")
        raise mishap
    assert good.read_text() == "good"
    assert list(good.parent.iterdir()) == [good]
    assert getattr(raised.value, "filename", str(good)) == str(good)


@pytest.mark.parametrize(("presses", "kept"), [(1, "better"), (2, "good")])
def test_ctrl_c_waits_for_a_write_unless_pressed_again(good, monkeypatch, capfd, ctrl_c, presses, kept):
    monkeypatch.setattr(os, "fsync", lambda _: [ctrl_c() for _ in range(presses)])
    with pytest.raises(KeyboardInterrupt):
        write_atomically(good, "better")
    assert [file.read_text() for file in good.parent.iterdir()] == [kept]
    assert capfd.readouterr().err == "Saving; press Ctrl-C again to quit without saving.\n"
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_any_thread_can_write(good):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(write_atomically, good, "better").result()
    assert good.read_text() == "better"


def test_a_file_that_windows_holds_open_is_waited_for_and_then_named(good, monkeypatch):
    refusals, replace = [1, 2], Path.replace

    def replace_unless_open(draft, target):
        if refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    monkeypatch.setattr(saving, "REPLACE_PAUSES", (0, 0))
    write_atomically(good, "better")
    refusals += [1, 2, 3]
    with pytest.raises(PermissionError, match=r"close any program that has it open.*good\.txt"):
        write_atomically(good, "best")
    assert [file.read_text() for file in good.parent.iterdir()] == ["better"]


@pytest.mark.parametrize(
    ("platform", "word", "typed"),
    [
        ("linux", "my run", "'my run'"),
        ("linux", "runs/a", "runs/a"),
        ("win32", r"runs\a", r"runs\a"),
        ("win32", r"C:\my runs\a", r'"C:\my runs\a"'),
        ("win32", "R&D", '"R&D"'),
        ("win32", "a,b\\", r'"a,b\\"'),
    ],
)
def test_a_command_is_quoted_for_the_systems_shell(monkeypatch, platform, word, typed):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line(["pegenv", "eval", word]) == f"pegenv eval {typed}"


@pytest.mark.posix("SIGKILL")
def test_a_killed_write_keeps_the_old_file(good):
    program = (
        "import os, sys; from pegenv.support.saving import atomic_path\n"
        "with atomic_path(sys.argv[1]) as draft: draft.write_text('ha'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program, good]).returncode == -9
    assert good.read_text() == "good"


@pytest.mark.posix("POSIX modes")
def test_a_write_keeps_links_and_permissions(good):
    good.chmod(0o640)
    link = good.with_name("link.txt")
    link.symlink_to(good)
    write_atomically(link, "béttér")
    assert link.is_symlink()
    assert good.read_bytes() == "béttér".encode()
    assert good.stat().st_mode & 0o777 == 0o640


def test_a_name_is_claimed_once_and_given_back_if_the_save_fails(good):
    with pytest.raises(FileExistsError), claimed(good):
        write_atomically(good, "other")
    with pytest.raises(KeyError), claimed(good.with_name("new.txt")):
        raise KeyError
    assert [file.read_text() for file in good.parent.iterdir()] == ["good"]


def test_an_edit_of_a_linked_file_is_undone_if_the_disk_is_full(good):
    pytest.importorskip("resource")
    good.with_name("twin.txt").hardlink_to(good)
    program = (
        "import resource, sys; from pegenv.support.saving import rewrite\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (6, 6)); rewrite(sys.argv[1], b'far too long')"
    )
    run = subprocess.run([sys.executable, "-c", program, good], capture_output=True, text=True)
    assert "File too large" in run.stderr and good.read_text() == "good"


def test_a_write_makes_folders_and_does_not_replace_one(tmp_path):
    write_atomically(tmp_path / "a" / "b" / "c.bin", b"\0")
    assert (tmp_path / "a/b/c.bin").read_bytes() == b"\0"
    with pytest.raises(IsADirectoryError):
        write_atomically(tmp_path / "a", b"")


@pytest.mark.posix("named pipes among files")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := Path(tmp_path, "pipe"))
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, "through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def test_a_missing_extra_gives_the_install_line():
    assert require_extra("os", "viewer") is os
    with pytest.raises(UserError, match=r'no_such_module.*pip install "\.\[viewer\]"'):
        require_extra("no_such_module", "viewer")


def test_printable_spells_out_what_a_terminal_would_obey():
    assert printable("é\x1b[2J\n\u202e\udcff") == r"é\x1b[2J\n\u202e\udcff"

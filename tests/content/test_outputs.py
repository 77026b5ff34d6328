"""Every output is written whole or not at all, and replaces only its own kind of file."""

import os
import stat

import pytest

from rts.content import outputs
from rts.content.outputs import FileError, Kind

NOTE = Kind("a note", rb"note: ")
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs modes and links")


@pytest.mark.parametrize("old", [None, b"", b"note: old"])
def test_an_output_replaces_nothing_an_empty_file_or_its_own_kind(tmp_path, old):
    path = tmp_path / "a"
    if old is not None:
        path.write_bytes(old)
    outputs.check(path, NOTE)
    outputs.write(path, NOTE, b"note: new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"note: new"]


def test_another_kind_of_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"precious note: ")
    for attempt in (lambda: outputs.check(path, NOTE), lambda: outputs.write(path, NOTE, b"note: new")):
        with pytest.raises(FileError, match=r"is not a note.*--force"):
            attempt()
    assert path.read_bytes() == b"precious note: "
    outputs.write(path, NOTE, b"note: new", force=True)
    assert path.read_bytes() == b"note: new"


@pytest.mark.parametrize(
    ("error", "seen"), [(OSError(28, "No space left"), FileError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_write_that_fails_keeps_the_old_file_and_leaves_no_other(tmp_path, error, seen):
    (tmp_path / "a").write_bytes(b"note: old")
    with pytest.raises(seen), outputs.replacing(tmp_path / "a", NOTE) as file:
        file.write(b"note: half")
        raise error
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"note: old"]


@posix_only
def test_a_link_is_followed_and_the_mode_is_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    link.symlink_to(real)
    outputs.write(link, NOTE, b"note: old")
    real.chmod(0o640)
    outputs.write(link, NOTE, b"note: new")
    assert link.is_symlink() and real.read_bytes() == b"note: new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.parametrize(("name", "cause"), [("", "a folder"), ("nowhere/a", "no folder"), ("a" * 999, "cannot write")])
def test_an_impossible_path_is_refused_even_by_force(tmp_path, name, cause):
    with pytest.raises(FileError, match=cause):
        outputs.check(tmp_path / name, NOTE, force=True)
    assert not list(tmp_path.iterdir())

"""Outputs replace only what hopscope wrote and nobody changed."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from hopscope.core.errors import InputError
from hopscope.io.store.owned import owned_file, owned_folder, save_page


def write(folder, files, kind="export", inputs=()):
    with owned_folder(folder, kind, inputs) as new:
        for name, text in files.items():
            (new / name).parent.mkdir(exist_ok=True)
            (new / name).write_text(text)


def seen(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("seed", range(10))
def test_a_users_file_survives_any_order_of_writes(tmp_path, seed):
    draw, names = random.Random(seed), ["a", "b", "c", "d", "sub/a", "sub/b"]
    (tmp_path / "sub").mkdir()
    mine, outputs = {}, {"export": {}, "split": {}}
    for step in range(25):
        if draw.random() < 0.15:
            mine[name := draw.choice(names)] = f"mine {step}"
            (tmp_path / name).write_text(mine[name])
        else:
            kind, other = draw.sample(list(outputs), 2)
            files = dict.fromkeys(draw.sample(names, draw.randint(0, 2)), f"{kind} {step}")
            if files.keys() & {*mine, *outputs[other]}:
                with pytest.raises(InputError):
                    write(tmp_path, files, kind)
            else:
                write(tmp_path, files, kind)
                outputs[kind] = files
        assert seen(tmp_path) == outputs["export"] | outputs["split"] | mine


@pytest.mark.parametrize("failing", range(1, 7))
def test_a_write_that_fails_at_any_move_leaves_the_earlier_files(tmp_path, monkeypatch, failing):
    write(tmp_path, earlier := {"a": "1", "b": "1", "c": "1"})
    moves, move = iter(range(1, 99)), Path.replace

    def replace(path, target):
        if next(moves) == failing:
            raise OSError("The disk is full")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(OSError, match="full"):
        write(tmp_path, {"a": "2", "b": "2"})
    assert seen(tmp_path) == earlier
    write(tmp_path, {"d": "3"})
    assert seen(tmp_path) == {"d": "3"}


def test_nothing_is_moved_across_the_folders_edge_as_at_a_mount_point(tmp_path, monkeypatch):
    folder, move = tmp_path / "volume", Path.replace
    write(folder, {"a": "1"})

    def replace(path, target):
        assert folder in path.parents
        assert folder in Path(target).parents
        return move(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    (folder / "a").chmod(0o600)
    write(folder, {"a": "2"})
    assert seen(tmp_path) == {"volume/a": "2"}
    assert (folder / "a").stat().st_mode & 0o777 == 0o600


def test_a_record_cannot_claim_a_file_outside_its_folder(tmp_path):
    write(tmp_path / "out", {"a": "1"})
    record = tmp_path / "out/.export.hopscope"
    (tmp_path / "mine").write_text("1")
    checksums = json.loads(record.read_text())["a"]
    record.write_text(json.dumps(dict.fromkeys(["a", "../mine", str(tmp_path / "mine")], checksums)))
    write(tmp_path / "out", {})
    assert seen(tmp_path) == {"mine": "1"}
    record.write_text("<<<<<<< a merge")
    with pytest.raises(InputError, match=record.name):
        write(tmp_path / "out", {})


def test_a_single_file_is_replaced_unless_it_is_an_input(tmp_path):
    path = tmp_path / "vectors.csv"
    path.touch()
    for text, inputs in [("1", []), ("2", []), ("3", [path])]:
        with suppress(InputError), owned_file(path, inputs) as new:
            new.write_text(text)
    assert seen(tmp_path) == {"vectors.csv": "2"}


def test_a_page_replaces_only_an_unchanged_page(tmp_path):
    path, page = tmp_path / "report.html", '<p class="kicker">hopscope report</p>{}</html>\n'
    path.write_text(page.format("of release 0.3"))
    save_page(path, page.format("first"))
    save_page(path, page.format("second"))
    saved = path.read_text()
    assert "second" in saved
    for mine in ("<p>My own page</p>", saved.replace("second", "my remark"), saved + "my remark"):
        path.write_text(mine)
        with pytest.raises(InputError, match=r"report\.html"):
            save_page(path, page)
        assert path.read_text() == mine

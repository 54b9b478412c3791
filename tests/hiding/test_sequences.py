"""After any sequence of hides, pins, renames and moves, the hidden photos are left out, from every folder."""

import random
from datetime import timedelta

import pytest

from album_caption import Options, Session
from album_caption.describing import list_album, tasks_in
from album_caption.hiding.remembering import remember
from tests.making import START, save

FOLDERS = ("", "a", "a/x", "a/y", "b", "b/x")
NAMES = [f"{number}.jpg" for number in range(10)]


def hidden_paths(root, by):
    chosen, session = Options(), Session()
    paths = set()
    for task in tasks_in(root, by, chosen, session):
        paths |= {task.folder / file for file in list_album(task, chosen, session).options.hide}
    return paths


@pytest.mark.usefixtures("fake")
@pytest.mark.parametrize("seed", range(6))
def test_the_hidden_photos_are_left_out_and_no_other_but_one_that_took_the_name_of_one(tmp_path, seed):
    chance = random.Random(seed)
    folders = [tmp_path / name for name in FOLDERS]
    paths = [folder / name for folder in folders for name in NAMES[:2]]
    for number, path in enumerate(paths):
        save(path, taken=START + timedelta(minutes=number))
    hidden, names_of_hidden = set(), set()
    for _ in range(14):
        photo = chance.randrange(len(paths))
        path = paths[photo]
        above = chance.choice([folder for folder in folders if path.is_relative_to(folder)])
        match chance.choice(["hide", "hide", "pin", "rename", "move"]):
            case "hide":
                remember(above, Options(hide=path))
                hidden.add(photo)
            case "pin":
                remember(above, Options(pin=path))
                hidden.discard(photo)
            case step:
                folder = path.parent if step == "rename" else chance.choice(folders)
                free = [folder / name for name in NAMES if folder / name not in paths]
                paths[photo] = path.rename(chance.choice(free))
        names_of_hidden.update(paths[photo] for photo in hidden)
        root = chance.choice(folders)
        expected = {paths[photo] for photo in hidden if paths[photo].is_relative_to(root)}
        assert expected <= hidden_paths(root, chance.choice(["album", "folder"])) <= names_of_hidden

"""After any sequence of calls, nothing hidden or withheld is in a published file or its name.

LEAK_SEEDS=500 tries more libraries.
"""

import os
import random
from collections import defaultdict

import pytest

from album_caption.export.writers import WRITERS
from tests.export.albums import cli
from tests.leaks.libraries import PEOPLE, REJECTIONS, Library
from tests.leaks.reading import leaks_in

SEEDS = range(int(os.environ.get("LEAK_SEEDS", "10")))
STEPS = 6
PUBLIC = [name for name, kind in WRITERS.items() if kind.is_published]
PRIVATE = [name for name in WRITERS if name not in PUBLIC]
TEXT_OPTIONS = ("--context", "--class", "--keyword", "--title", "--description", "--place")
SWITCHES = ("--explain", "--no-names", "--length=long", "--key-photos=6", "--tags=30")


class Owner:
    """Publishes, hides and renames at random, and looks at everything published after each step."""

    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.library = Library(folder / "library", self.random)
        self.sites = folder / "sites"
        home = self.library.home
        self.home = self.random.choice([None, None, home.name, "{},{}".format(*home.position)])
        self.kept = defaultdict(lambda: {home, *PEOPLE})
        """For each site, the secrets that every call which wrote to it could know and had to keep."""

    def step(self):
        steps = [self.publish, self.publish_in_place, self.write_privately, self.hide, self.reject, self.rename]
        self.random.choices([*steps, self.correct], [5, 1, 1, 3, 1, 1, 3])[0]()
        assert not self.leaks(), str(self.leaks())

    def publish(self, *allowed):
        self._publish(self._folder(), self._options(), allowed)

    def _publish(self, folder, album_options, allowed=()):
        kind = self.random.choice([*PUBLIC, "html"])
        site = self.sites / f"{kind}{self.random.randint(1, 2)}"
        options = ["--out", site]
        if kind == "html" and self.random.random() < 0.4:
            site, options = self.library.root, []
        if kind != "html" and self.random.random() < 0.5:
            options.append("--all-captions")
        secrets = self._known_in(folder)
        if not allowed and self.random.random() < 0.15:
            options.append(self.random.choice(["--publish=names", "--publish=home"]))
            secrets -= set(PEOPLE) if options[-1].endswith("names") else {self.library.home}
        self.kept[site] &= secrets
        self._describe(folder, f"--write={kind}", *options, *allowed, *album_options)

    def publish_in_place(self):
        """The program publishes the folder's own files, so either they are all fit for that, or the call fails."""
        folder, kind = self._folder(), self.random.choice(["hugo", "sigal"])
        options = [option for option in self._options() if option != "--by=trip"]
        is_refused = self._describe(folder, f"--write={kind}", *options, may_fail=True)
        patterns = ["*.md"] if is_refused else ["*.md", "*.jpg"]
        for path in (path for pattern in patterns for path in folder.rglob(pattern)):
            if not path.name.startswith("album-caption"):
                name = path.name if is_refused else str(path.relative_to(folder))
                data = path.read_bytes()
                # What the fake models see is written in the photo, where a real one has only pixels.
                data = data.replace(b"a sign for ", b"\0" * 11) if path.suffix == ".jpg" else data
                if path.suffix == ".md" or b"\0" * 11 not in data:
                    assert leaks_in(name, data, self._known_in(folder), self._hidden()) == [], path
        # The next call may know less, or write other folders.
        for path in folder.rglob("*.md"):
            path.unlink()

    def write_privately(self):
        """These formats name people and home, and JSON lists the hidden files, but none tells what those show."""
        folder, kind = self._folder(), self.random.choice(PRIVATE)
        before = _files(self.library.root)
        self._describe(folder, f"--write={kind}", *self._options())
        for path, data in _files(self.library.root).items():
            if data != before.get(path):
                for shot in self._hidden():
                    assert f"a {shot.mark}".encode() not in data.lower(), path

    def hide(self):
        folder = self._folder()
        path = self.random.choice(self.library.shots_in(folder)).path
        if path.parent != folder and self.random.random() < 0.2:
            path = path.parent
        for shot in self.library.shots_in(path):
            shot.is_hidden = True
        self._describe(folder, "--hide", path.relative_to(folder), "--remember")

    def correct(self):
        """Store words of the owner's own, or approve text that was worded for the owner alone."""
        folder = self._folder()
        by, *options = [option for option in self._options() if not option.startswith("--home")]
        for shot in self.library.shots_in(folder):
            if not shot.is_hidden and self.random.random() < 0.3:
                file = shot.path.relative_to(folder)
                text = self.random.choice([self.library.text(), f"A {shot.mark}"])
                event = f"--event={file}={self.library.text()}"
                options.append(self.random.choice([f"--caption={file}={text}", event, f"--cover={file}"]))
        self._describe(folder, by, *options, self.random.choice(["--remember", "--approve"]))
        # An approval holds only with the options that it was given with.
        self._publish(folder, [by, f"--home={self.home}"] if self.home else [by])

    def reject(self):
        """Another program rejects a photo, which can show only when something above it is next published."""
        shot = self.random.choice(self.library.shots)
        shot.path.with_name(f"{shot.path.name}.xmp").write_text(self.random.choice(REJECTIONS))
        shot.is_hidden = True
        self._describe(shot.path.parent, "--write=html", "--out", self.sites.with_name("elsewhere"))

    def rename(self):
        shot = self.random.choice(self.library.shots)
        old = shot.path.stem
        for path in list(shot.path.parent.iterdir()):
            if path.name.startswith(f"{old}."):
                path.rename(path.with_name(f"new {path.name}"))
        shot.path = shot.path.with_name(f"new {shot.path.name}")
        print("renamed", shot.path)

    def leaks(self):
        found = {}
        for site, secrets in self.kept.items():
            is_in_place = site == self.library.root
            for path in site.rglob("*.html" if is_in_place else "*"):
                name = path.name if is_in_place else str(path.relative_to(site))
                data = path.read_bytes() if path.is_file() else b""
                if leaks := leaks_in(name, data, secrets, self._hidden()):
                    found[str(path)] = leaks
        return found

    def _known_in(self, folder):
        known = {secret for shot in self.library.shots_in(folder) for secret in shot.tells}
        if self.home or self.library.home.is_famous:
            known.add(self.library.home)
        return known

    def _hidden(self):
        return [shot for shot in self.library.shots if shot.is_hidden]

    def _folder(self):
        return self.random.choice([self.library.root, self.random.choice(self.library.folders)])

    def _options(self):
        options = [f"--by={self.random.choice(['album', 'trip', 'folder'])}"]
        options += [f"{name}={self.library.text()}" for name in TEXT_OPTIONS if self.random.random() < 0.2]
        options += [switch for switch in SWITCHES if self.random.random() < 0.3]
        return [*options, f"--home={self.home}"] if self.home else options

    def _describe(self, folder, *arguments, may_fail=False):
        print("describe", repr(str(folder)), *arguments)
        code = cli("describe", folder, *arguments)
        # An album that is all hidden is a failure.
        assert code == 0 or (code == 1 and (may_fail or self._hidden()))
        return code


def _files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_hidden_or_withheld_is_published(tmp_path, seed):
    owner = Owner(tmp_path, seed)
    owner.publish()
    assert any(path.is_file() for site in owner.kept for path in site.rglob("*.[hm]*"))
    assert not owner.leaks(), str(owner.leaks())
    for _ in range(STEPS):
        owner.step()


def test_the_secrets_are_found_where_they_are_allowed(tmp_path):
    """Otherwise the test above could pass by seeing nothing."""
    found = []
    for seed in range(4):
        owner = Owner(tmp_path / str(seed), seed)
        owner.publish("--publish=names", "--publish=home")
        for shot in owner.library.shots:
            shot.is_hidden = True
        found += [leak for leaks in owner.leaks().values() for leak in leaks]
    for part in ("the picture", "zq", "anabel"):
        assert any(part in leak for leak in found), part

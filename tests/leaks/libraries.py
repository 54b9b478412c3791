"""Random libraries whose secrets are typed wherever an owner can type, and whose photos can be told by their colour."""

import json
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from PIL import Image

from tests.making import START, regions, save, xmp


@dataclass(frozen=True)
class Secret:
    spellings: tuple[str, ...]
    """The ways in which the owner types it, its proper name first."""
    trace: str
    """A pattern that finds any of them in lower case."""
    position: tuple[float, float] | None = None
    is_famous: bool = True
    """Its name alone tells that it is a town."""
    sight: str | None = None
    """A key of SIGHTS. Its photos have positions, so that it is GPS that names it."""

    @property
    def name(self):
        return self.spellings[0]


SIGHTS = {"a tower": "Belém Tower", "a town hall": "Marienplatz", "a dome": "Pantheon", "a fountain": "Trevi Fountain"}
"""The landmarks that the fake models see in photos of these things."""
PEOPLE = (
    Secret(("Anabel Quiroga", "Anabel", "anabel", "AnabelAndFriends", "the Quirogas"), "anabel|quiroga"),
    Secret(("Siobhán O'Neill", "Siobhan", "Siobhán's", "O'Neill", "ONeill"), "siobh|neill"),
    Secret(("Jürgen", "Juergen", "JURGEN", "jurgens"), "j(ü|ue?)rgen"),
)
HOMES = (
    Secret(("Lisbon", "Lisboa", "lisbon"), "lisbo|belém", (38.695, -9.21), sight="a tower"),
    Secret(
        ("Munich", "München", "Muenchen"), "munich|m(ü|ue?)nchen|marienplatz", (48.137, 11.575), sight="a town hall"
    ),
    Secret(("Newcastle upon Tyne", "Newcastle"), "newcastle", (54.975, -1.613)),
    Secret(("Singapore", "singapore"), "singapore", (1.29, 103.85)),
    Secret(("Hallstatt", "hallstatt"), "hallstatt", (47.562, 13.649), is_famous=False),
    Secret(("Amberley", "AMBERLEY"), "amberley", (50.908, -0.536), is_famous=False),
)
AWAY = {"Tokyo": (35.68, 139.76), "Kyoto": (35.01, 135.77), "Sapporo": (43.06, 141.35), "Chicago": (41.88, -87.63)}

PHRASES = ("{}", "{} birthday", "2019-06 {}", "Christmas in {}", "Trip to {}", "picnic_with_{}", "From {} to Tokyo")
PLAIN = ("Garden party", "Day 2", "Tokyo", "Japan holiday", "scans", "Graduation")
SCENES = ("a beach", "a birthday cake", "a mountain", "a dog")
COLOUR_STEP = 36
COLOURS = list(product(range(20, 256, COLOUR_STEP), repeat=3))
MARKS = ["zq" + "".join(letters) + "x" for letters in product(ascii_lowercase, repeat=2)]
"""Words that only one photo's name or caption has."""

_SPACES = (
    'xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:ps="http://ns.adobe.com/photoshop/1.0/" '
    'xmlns:dm="http://ns.adobe.com/xmp/1.0/DynamicMedia/" '
)
REJECTIONS = (xmp(attributes='xmp:Rating="-1"'), xmp(attributes=_SPACES + 'dm:pick="-1"'), "<x:xmpmeta")


@dataclass
class Shot:
    path: Path
    number: int
    tells: set[Secret] = field(default_factory=set)
    """The people whom its metadata names, and the town that it is placed in."""
    is_hidden: bool = False

    @property
    def colour(self):
        return COLOURS[self.number]

    @property
    def mark(self):
        return MARKS[self.number]


class Library:
    def __init__(self, root, random):
        self.root, self._random = root, random
        self.home = random.choice(HOMES)
        self.shots = []
        folders = [root]
        for _ in range(random.randint(2, 4)):
            folder = random.choice(folders) / self.text()
            if folder not in folders:
                folders.append(folder)
        for folder in folders[random.randint(0, 1) :]:
            self._fill(folder)
        if random.random() < 0.3:
            for week in range(8):
                self._shoot(root / "everyday", "IMG", START - timedelta(weeks=week + 1), self.home.position)

    @property
    def folders(self):
        above = {folder for shot in self.shots for folder in shot.path.parents}
        return sorted(folder for folder in above if folder.is_relative_to(self.root))

    def shots_in(self, folder):
        return [shot for shot in self.shots if shot.path.is_relative_to(folder)]

    def text(self):
        """Something that the owner types. More often than not, it tells of a person or of home."""
        random = self._random
        if random.random() < 0.3:
            return random.choice(PLAIN)
        return random.choice(PHRASES).format(self._spelling())

    def _spelling(self):
        secret = self._random.choice([self.home, self._random.choice(PEOPLE)])
        return self._random.choice(secret.spellings)

    def _fill(self, folder):
        random = self._random
        home, away = self.home.position, list(AWAY.values())
        stops = random.choice([[None], [home], [home, None], away[:1], away[:3], [home, *away[:2]], [home, away[3]]])
        start = START + timedelta(days=random.randint(0, 300))
        pause = timedelta(days=random.choice([1, 1, 60]))
        stem = random.choice(["IMG", "IMG", self.text()])
        sidecar = random.choice([None, None, self._typed_sidecar()])
        is_dated = random.random() < 0.85
        for day, position in enumerate(stops):
            for minute in range(random.randint(1, 3)):
                taken = start + day * pause + timedelta(minutes=minute)
                shot = self._shoot(folder, stem, taken if is_dated else None, position)
                if random.random() < 0.5:
                    self._name_somebody(shot)
                elif sidecar:
                    shot.path.with_suffix(".xmp").write_text(sidecar, encoding="utf-8")
        if random.random() < 0.25:
            notes = {"title": self.text(), "description": self.text()}
            (folder / "metadata.json").write_text(json.dumps(notes))

    def _shoot(self, folder, stem, taken, position):
        number = len(self.shots)
        shot = Shot(folder / f"{stem} {MARKS[number]}.jpg", number)
        sign = f"a sign for {self._random.choice([self.home, PEOPLE[0]]).name}"
        shows = self._random.choice([*SCENES, f"a {shot.mark}", f"a {shot.mark}", sign])
        if position == self.home.position and self.home.sight and number % 2:
            shows = self.home.sight
        save(shot.path, Image.new("RGB", (32, 24), shot.colour), taken=taken, position=position, shows=shows)
        if position == self.home.position:
            shot.tells.add(self.home)
        self.shots.append(shot)
        return shot

    def _typed_sidecar(self):
        """One that a whole folder's photos share, with a caption, a keyword or a place."""
        caption = f"<dc:description><rdf:Alt><rdf:li>{self.text()}</rdf:li></rdf:Alt></dc:description>"
        keyword = f"<dc:subject><rdf:Bag><rdf:li>{self._spelling()}</rdf:li></rdf:Bag></dc:subject>"
        city = f"<ps:City>{self._spelling()}</ps:City>"
        return xmp(self._random.choice([caption, keyword, city]), _SPACES)

    def _name_somebody(self, shot):
        person = self._random.choice(PEOPLE)
        shot.tells.add(person)
        tag = (
            f"<lr:hierarchicalSubject><rdf:Bag><rdf:li>People|{person.name}</rdf:li></rdf:Bag></lr:hierarchicalSubject>"
        )
        takeout = {"photoTakenTime": {}, "people": [{"name": person.name}]}
        ways = [(".xmp", regions((person.name, 0.5, 0.5))), (".xmp", xmp(tag, _SPACES)), (".json", json.dumps(takeout))]
        suffix, text = self._random.choice(ways)
        shot.path.with_suffix(suffix).write_text(text, encoding="utf-8")

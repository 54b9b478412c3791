"""The landmarks that ship with the package. `resources/landmarks/README.md` describes their files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from album_caption.bundled import RESOURCES

FOLDER = RESOURCES / "landmarks"
KINDS = ("sight", "beach", "park", "mountain", "lake", "island")
ARTICLE = "the "
AREA = " (area)"


@dataclass(frozen=True, slots=True)
class Landmark:
    name: str
    """Without its article: "Rialto Bridge"."""
    has_article: bool
    """Whether English puts "the" before the name."""
    other_names: tuple[str, ...]
    kind: str
    town: str
    """The town or area that a traveller would say it is in. Empty if the landmark is itself the place."""
    town_has_article: bool
    country: str
    """ISO 3166-1 alpha-2."""
    position: tuple[float, float]
    """Latitude and longitude in degrees."""
    is_on_border: bool = False
    """Whether it is often photographed from another country, so that a photo of it does not tell the country."""
    town_is_area: bool = False
    """Whether `town` is a region or island that is neither in the gazetteer nor a landmark itself."""

    @property
    def place(self) -> str:
        """Where someone who photographs it is."""
        return self.town or self.name

    @property
    def place_has_article(self) -> bool:
        if self.town:
            return self.town_has_article
        return self.has_article


@cache
def load_landmarks() -> tuple[Landmark, ...]:
    """Every shipped landmark, always in the same order."""
    landmarks: list[Landmark] = []
    for path in sorted(FOLDER.glob("continents/*.txt")):
        landmarks += read_landmarks(path)
    return tuple(landmarks)


def load_generic_scenes() -> list[str]:
    """Kinds of scene that could be anywhere, such as "a bridge". A landmark must match a photo better than they do."""
    return (FOLDER / "generic_scenes.txt").read_text(encoding="utf-8").splitlines()


def read_landmarks(path: Path) -> list[Landmark]:
    """The landmarks in one continent's file."""
    landmarks = []
    country = town = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if line.startswith("["):
            country = line.strip("[] ")
            town = ""
        elif line.endswith(":"):
            town = line.removesuffix(":")
        elif line.strip():
            if not line.startswith(" "):
                town = ""
            try:
                landmarks.append(_parse_entry(line.strip(), town, country))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from error
    return landmarks


def _parse_entry(line: str, town: str, country: str) -> Landmark:
    names, kind, position, *flags = line.split(" | ")
    name, *other_names = names.split(" / ")
    latitude, longitude = position.split()
    if kind not in KINDS:
        raise ValueError(f"the kind must be one of {', '.join(KINDS)}")
    if flags not in ([], ["border"]):
        raise ValueError("only 'border' may follow the position")
    return Landmark(
        name=name.removeprefix(ARTICLE),
        has_article=name.startswith(ARTICLE),
        other_names=tuple(other_names),
        kind=kind,
        town=town.removeprefix(ARTICLE).removesuffix(AREA),
        town_has_article=town.startswith(ARTICLE),
        country=country,
        position=(float(latitude), float(longitude)),
        is_on_border=bool(flags),
        town_is_area=town.endswith(AREA),
    )

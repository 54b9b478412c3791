"""Ranking a library's albums for one viewer."""

from collections.abc import Collection, Sequence
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.learn.attention.content import Content
from album_caption.learn.taste.recommender import Taste
from album_caption.learn.taste.results import Recommendation


def rank_albums(
    library: Path, names: Sequence[str], content: Content, liked: Collection[str], taste: Taste, top: int
) -> list[Recommendation]:
    """Rank the albums that are not liked yet. `names` are the albums of `content`."""
    position_of = {name: position for position, name in enumerate(names)}
    liked_positions = []
    for name in sorted(liked):
        if name not in position_of:
            raise AlbumError(f"no readable photos in {library / name}")
        liked_positions.append(position_of[name])
    vectors, ids = taste.encode(names, content)
    scores, reasons = taste.network.rank(vectors, ids, sorted(liked_positions))

    recommendations = []
    for position in scores.argsort(descending=True, stable=True).tolist():
        if names[position] in liked:
            continue
        album = library / names[position]
        because = library / names[int(reasons[position])]
        recommendations.append(Recommendation(album.as_posix(), round(float(scores[position]), 4), because.as_posix()))
        if len(recommendations) == top:
            break
    return recommendations

"""Which tags an album gets, and which each of its photos gets."""

from collections import Counter
from collections.abc import Sequence

from album_caption.album import Album
from album_caption.facts import Tag, TagKind
from album_caption.spelling import fold
from album_caption.subjects.vocabulary import load_vocabulary

OWNERS_SHARE = 0.5
"""A keyword that the owner gave to this share of the photos is one of the album's tags."""
MOST_LEARNED = 5
MOST_LANDMARKS = 4


def album_tags(album: Album) -> tuple[Tag, ...]:
    """What one would search for: the user's keywords, the occasion, places, people, landmarks and highlights."""
    tags = [Tag(keyword, TagKind.KEYWORD) for keyword in album.options.keywords]
    if album.occasion:
        tags.append(Tag(album.occasion.tag, TagKind.OCCASION))
    tags += [Tag(place.name, TagKind.PLACE, place) for place in (*album.places, *album.countries)]
    tags += [Tag(name, TagKind.PERSON) for name in album.people]
    keywords = Counter(keyword for photo in album.photos for keyword in photo.metadata.keywords)
    for keyword, uses in keywords.most_common(3):
        if uses >= OWNERS_SHARE * len(album.photos):
            tags.append(Tag(keyword, TagKind.POSSIBLE_NAME))
    tags += [Tag(place.name, TagKind.PLACE, place) for place in album.landmarks[:MOST_LANDMARKS]]
    tags += [Tag(each.tag) for each in album.highlights if is_searchable(each.tag)]
    return tuple(tags)


def is_searchable(tag: str) -> bool:
    """Nobody looks for "table" or "living room"."""
    subject = load_vocabulary()[tag]
    return not subject.is_backdrop and subject.kind != "detail"


def final_tags(own: Sequence[Tag], learned: Sequence[Tag], most: int) -> tuple[str, ...]:
    """At most `most`, each once. Our own last ones make room for learned ones, but never more than half of them."""
    distinct: dict[str, str] = {}
    for tag in own:
        distinct.setdefault(fold(tag.text).removesuffix("s") or tag.text, tag.text)
    ours = list(distinct.values())[:most]
    present = set(map(fold, ours))
    new = [tag.text for tag in learned if fold(tag.text) not in present][:MOST_LEARNED]
    return (*ours[: max(most - len(new), (most + 1) // 2)], *new)[:most]


def photo_tags(album: Album) -> dict[str, list[str]]:
    """By file: its event's occasion and place, and the landmarks, highlights and people that it shows."""
    from album_caption.places.locate import places_of

    tags = {}
    for event in album.events:
        occasion = event.occasion or (None if album.is_collection else album.occasion)
        for photo in event.photos:
            # Of two towns, only the photo's own position can say which is its.
            places = places_of([photo]) if len(event.places) > 1 else event.places
            tags[photo.file] = [*([occasion.tag] if occasion else []), *(place.name for place in places)]
        shown = [(place.name, place.basis) for place in event.landmarks]
        shown += [(highlight.tag, highlight.basis) for highlight in event.highlights if is_searchable(highlight.tag)]
        for name, basis in shown:
            for file in basis.photos:
                tags[file].append(name)
        for key in event.key_photos:
            tags[key.file] += [*key.subjects, *key.people]
    return {file: list(dict.fromkeys(filter(album.keeps_tag, own))) for file, own in tags.items()}

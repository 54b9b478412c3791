"""Which tags an album gets, and which each of its photos gets."""

from collections import Counter
from collections.abc import Mapping

from album_caption.album import Album
from album_caption.facts import Tag, TagKind

OWNERS_SHARE = 0.5
"""A keyword that the owner gave to this share of the photos is one of the album's tags."""


def album_tags(album: Album) -> tuple[Tag, ...]:
    """The user's keywords, the classes, the places, the people, and the keywords that most photos have."""
    tags = [Tag(keyword, TagKind.KEYWORD) for keyword in album.options.keywords]
    largest_first = sorted(album.events, key=lambda event: -len(event.photos))
    votes = [album.vote, *(event.vote for event in largest_first)]
    classes = dict.fromkeys(vote.tag for vote in votes if vote.tag)
    tags += [Tag(name, TagKind.OCCASION) for name in list(classes)[:3]]
    tags += [Tag(place.name, TagKind.PLACE) for place in album.places]
    tags += [Tag(name, TagKind.PERSON) for name in album.people]
    keywords = Counter(keyword for photo in album.photos for keyword in photo.metadata.keywords)
    for keyword, uses in keywords.most_common(3):
        if uses >= OWNERS_SHARE * len(album.photos):
            tags.append(Tag(keyword, TagKind.POSSIBLE_NAME))
    return tuple(tags)


def photo_tags(album: Album, captions: Mapping[str, str]) -> dict[str, list[str]]:
    """By file: its event's class and place, the things that its caption names, and its people."""
    from album_caption.language.english.scenes import sure_part
    from album_caption.language.english.tags import caption_tags
    from album_caption.places.locate import places_of

    tags = {}
    for event in album.events:
        keys = {key.file: key for key in event.key_photos}
        for photo in event.photos:
            # Of two towns, only the photo's own position can say which is its.
            places = places_of([photo]) if len(event.places) > 1 else event.places
            own = [*filter(None, [event.vote.tag]), *(place.name for place in places)]
            if key := keys.get(photo.file):
                names = {word for name in key.people for word in name.lower().split()}
                own += [tag for tag in caption_tags(sure_part(key)) if names.isdisjoint(tag.lower().split())]
                own += key.people
            else:
                own += caption_tags(captions.get(photo.file, ""))
            tags[photo.file] = own
    return tags

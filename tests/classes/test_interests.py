from datetime import datetime

from album_caption import Event
from album_caption.classes.interests import VOTERS, interests_of, voters
from tests.making import WEIGHTS, look, photo


def test_events_count_once_whatever_their_size():
    shown = [("a wedding", 2019, 2000), ("a zoo", 2019, 8), ("a zoo", 2020, 8), (None, 2020, 8), ("a zoo", None, 8)]
    prompts = {"a wedding": "a wedding", "a zoo": WEIGHTS.classes["zoo"].prompts[0].removeprefix("a photo of ")}
    events, embeddings = [], {}
    for trip, (subject, year, count) in enumerate(shown):
        photos = tuple(photo(f"f{trip}/{n}.jpg", year and datetime(year, 5, trip + 1)) for n in range(count))
        events.append(Event("", trip, photos))
        embeddings |= {item: look(prompts.get(subject, "a pet cat or dog at home")) for item in voters(events[-1])}
    assert len(embeddings) == VOTERS + 4 * 8
    periods = interests_of(events, embeddings, WEIGHTS)
    assert [(p.year, p.events, p.unknown, [(c.name, c.share) for c in p.classes]) for p in periods] == [
        (None, 5, 1, [("zoo", 0.75), ("wedding", 0.25)]),
        (2019, 2, 0, [("wedding", 0.5), ("zoo", 0.5)]),
        (2020, 2, 1, [("zoo", 1.0)]),
    ]
    assert [(album.folder, album.start) for album in periods[0].classes[1].albums] == [("f0", "2019-05-01")]

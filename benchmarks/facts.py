"""The CPU time that gathering and wording the facts adds to `describe`: `python benchmarks/facts.py ALBUM`.

It counts importing and loading the lists. The photos are embedded first, which is not counted.
"""

import sys
import time
from pathlib import Path

import album_caption
from album_caption.models.protocol import by_photo
from album_caption.options import MachineOptions
from album_caption.session import SHARED


def main(folder):
    album = album_caption.find_events(folder)
    embeddings, _ = by_photo(album.photos, SHARED.models(MachineOptions()).embed_photos(album.photos))
    start = time.process_time()
    from album_caption.owner_words.reading import read_owners_words
    from album_caption.places.locate import locate
    from album_caption.places.pictured import with_landmarks
    from album_caption.story.telling import tell
    from album_caption.subjects.seen import Seen

    words = read_owners_words(folder, album.photos, is_whole=True)
    album, pictured = with_landmarks(album, embeddings)
    album = locate(album, words.places, pictured)
    seen = Seen(album.photos, embeddings)
    seen.topics(album.photos)
    tell(seen.with_highlights(album))
    print(f"{len(album.photos)} photos: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

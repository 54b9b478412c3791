from datetime import timedelta

from album_caption.settings import SETTINGS_FILE
from tests.making import LISBON, START, save

SHOWN = ["a wedding", "a bride and groom", "a wedding ceremony", "a bouquet"] * 2


def wedding(folder, prefix="a", start=START, position=LISBON):
    """Eight photos of one event, a0.jpg to a7.jpg."""
    for number, shows in enumerate(SHOWN):
        taken = start and start + timedelta(minutes=10 * number)
        save(folder / f"{prefix}{number}.jpg", taken=taken, position=position, shows=shows)
    return folder


def two_days(folder):
    return wedding(wedding(folder), "b", START + timedelta(days=1))


def type_in(folder, text):
    (folder / SETTINGS_FILE).write_text(text)


def stored_text(folder):
    return (folder / SETTINGS_FILE).read_text()


def files_of(album):
    return [[photo.file.removesuffix(".jpg") for photo in event.photos] for event in album.events]


def no_key_photo(album):
    keys = {key.file for key in album.key_photos}
    return next(photo.file for photo in album.photos if photo.file not in keys)

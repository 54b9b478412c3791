"""A contact sheet of people: a row of faces for each, under the number to name them by."""

from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from album_caption.album import Person
from album_caption.errors import AlbumCaptionError, UnreadableError, UsageError
from album_caption.files import write_bytes
from album_caption.identity.register import Entry
from album_caption.photo import Box
from album_caption.photos.media import read_frames
from album_caption.photos.prefetch import prefetch

CELL, COLUMNS, HEADING, CAPTION = 112, 10, 30, 16
MOST_PEOPLE, MOST_FACES = 100, 1000
CONTEXT = 1.5
MARK = b"A contact sheet made by album-caption"


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise UsageError(f"a contact sheet's name must end in .jpg or .png, not {path}")
    if path.exists():
        with path.open("rb") as file:
            if MARK not in file.read(1000):
                raise AlbumCaptionError(f"{path} exists and is not a contact sheet, so it is kept; choose another name")


def write_sheet(path: Path, people: Sequence[tuple[Person, Sequence[Entry]]]) -> None:
    """A lone person gets all their faces; several get a row each, from the most typical face to the least."""
    from PIL.PngImagePlugin import PngInfo

    most = COLUMNS if len(people) > 1 else MOST_FACES
    headings, places, top = [], defaultdict(list), 0
    for person, faces in people[:MOST_PEOPLE]:
        headings.append((top + 6, f"{person.id}   {person.name or 'no name'}   ({len(person.files)} photos)"))
        shown = _spread(faces, most)
        for index, face in enumerate(shown):
            row, column = divmod(index, COLUMNS)
            places[face.path].append((face, column * CELL, top + HEADING + row * (CELL + CAPTION)))
        top += HEADING + -(-len(shown) // COLUMNS) * (CELL + CAPTION)
    sheet = Image.new("RGB", (COLUMNS * CELL, max(top, HEADING)), "white")
    draw = ImageDraw.Draw(sheet)
    for top, text in headings:
        draw.text((4, top), text, "black", font_size=18)
    with prefetch(lambda photo: _crops(photo, [face.box for face, *_ in places[photo]]), list(places), 8) as cropped:
        for photo, crops in cropped:
            for index, (face, left, top) in enumerate(places[photo]):
                sheet.paste(
                    Image.new("RGB", (CELL - 2,) * 2, "silver") if isinstance(crops, UnreadableError) else crops[index],
                    (left + 1, top),
                )
                draw.text((left + 2, top + CELL - 1), f"face {face.id}", "dimgray", font_size=12)
    data, info = BytesIO(), PngInfo()
    info.add_text("Comment", MARK)
    sheet.save(data, "PNG" if path.suffix.lower() == ".png" else "JPEG", quality=88, comment=MARK, pnginfo=info)
    write_bytes(path, data.getvalue(), mode=0o600)


def _spread(faces: Sequence[Entry], most: int) -> list[Entry]:
    centre = sum(face.encoding for face in faces) / len(faces)
    ranked = sorted(faces, key=lambda face: float(((face.encoding - centre) ** 2).sum()))
    return ranked if len(ranked) <= most else [ranked[n * (len(ranked) - 1) // (most - 1)] for n in range(most)]


def _crops(path: Path, boxes: Sequence[Box]) -> list[Image.Image]:
    image = read_frames(path, int(CELL / CONTEXT / min(max(box.width, box.height) for box in boxes)))[0]
    wider = (Box(box.x, box.y, CONTEXT * box.width, CONTEXT * box.height) for box in boxes)
    return [image.crop(box.edges(*image.size)).resize((CELL - 2,) * 2, Image.Resampling.LANCZOS) for box in wider]

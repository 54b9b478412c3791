"""The addresses of the review page. guards.py stands before all of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from flask import Flask, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined

from album_caption.bundled import RESOURCES
from album_caption.corrections.store import read_corrections
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.export.writers import WRITERS
from album_caption.models.faces import is_installed as has_faces
from album_caption.photo import Photo
from album_caption.review import changes, faces, page, pictures, preview
from album_caption.review.guards import HEADERS
from album_caption.review.shelf import Entry, Shelf
from album_caption.story import wordings

PAGE_SECONDS = 1.5
"""How long a request waits for its album to be described. After that the page asks again."""
MAX_REQUEST_BYTES = 200_000
PICTURE_HEADERS = {"Cache-Control": "private, max-age=86400, immutable"}
# The album page has a policy of its own inside it, and the sandbox keeps its script from our addresses.
PREVIEW_HEADERS = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'self'"}


def make_app(shelf: Shelf, publishing: preview.Publishing) -> Flask:
    folder = RESOURCES / "review"
    app = Flask(__name__, template_folder=folder / "templates", static_folder=folder / "static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= {"when": page.when, "highlights": page.highlights}
    app.after_request(_with_headers)
    app.register_error_handler(AlbumCaptionError, _as_message)
    app.register_error_handler(OSError, _as_message)

    views = _Views(shelf, publishing)
    app.get("/")(views.albums)
    app.get("/page.css")(views.page_style)
    app.get("/albums/<key>/")(views.album)
    app.get("/albums/<key>/next")(views.next_album)
    app.get("/albums/<key>/cover")(views.cover)
    app.get("/albums/<key>/photos/<photo>/<any(small, medium, large):size>")(views.picture)
    app.get("/albums/<key>/photos/<photo>/faces/<int:number>")(views.face)
    app.get("/albums/<key>/wordings")(views.other_wordings)
    app.get("/albums/<key>/preview")(views.dry_run)
    app.get("/albums/<key>/preview/page")(views.preview_page)
    app.post("/albums/<key>/changes")(views.change)
    app.post("/albums/<key>/undo/<int:number>")(views.undo)
    app.post("/albums/<key>/faces")(views.find_faces)
    app.post("/albums/<key>/write")(views.write)
    return app


class _Views:
    def __init__(self, shelf: Shelf, publishing: preview.Publishing) -> None:
        self._shelf, self._publishing = shelf, publishing
        self._undos: dict[int, Callable[[], object]] = {}
        self._numbers = count(1)

    def albums(self) -> ResponseReturnValue:
        entries = self._shelf.in_order()
        if len(entries) == 1:
            return redirect(url_for("album", key=entries[0].key))
        return self._render("albums.html", entries=entries)

    def page_style(self) -> ResponseReturnValue:
        return send_file(RESOURCES / "pages/style.css", mimetype="text/css")

    def album(self, key: str) -> ResponseReturnValue:
        entry = self._entry(key)
        self._shelf.keep_open(entry)
        is_poll = "poll" in request.args
        if not is_poll or not (entry.opened or entry.error or entry.is_busy):
            self._shelf.refresh(entry)
        self._shelf.wait_for(entry, PAGE_SECONDS)
        if is_poll and entry.is_busy:
            return "", 202
        opened = entry.opened
        if not opened:
            return self._render("waiting.html", entry=entry)
        return self._render(
            "album.html",
            entry=entry,
            opened=opened,
            album=opened.album,
            sections=page.sections_of(opened),
            stored=read_corrections(entry.folder),
            people=faces.people_in(opened.album.photos) if has_faces() and opened.album.options.faces else None,
            following=self._shelf.after(entry),
        )

    def next_album(self, key: str) -> ResponseReturnValue:
        following = self._shelf.after(self._entry(key))
        return redirect(url_for("album", key=following.key) if following else url_for("albums"))

    def cover(self, key: str) -> ResponseReturnValue:
        card = self._entry(key).card
        if not (card and card.cover):
            abort(404)
        return _jpeg(pictures.picture(card.cover, "medium", self._shelf.root))

    def picture(self, key: str, photo: str, size: str) -> ResponseReturnValue:
        return _jpeg(pictures.picture(self._photo(key, photo), size, self._shelf.root))

    def face(self, key: str, photo: str, number: int) -> ResponseReturnValue:
        found = self._photo(key, photo)
        return _jpeg(pictures.face_picture(found, faces.face_in(found, number).box, self._shelf.root))

    def other_wordings(self, key: str) -> ResponseReturnValue:
        album = self._shelf.opened(self._entry(key)).album
        if not album.events:
            abort(404)
        match request.args["of"]:
            case "title":
                return wordings.other_titles(album)
            case "description":
                return wordings.other_descriptions(album)
            case "class":
                return wordings.other_occasions(album)
        photo = self._photo(key, request.args["photo"])
        return next((wordings.other_captions(each) for each in album.key_photos if each.photo == photo), [])

    def change(self, key: str) -> ResponseReturnValue:
        entry = self._entry(key)
        try:
            undo = changes.save(self._shelf, entry, changes.Change.read(request.get_json()))
        finally:
            self._shelf.refresh(entry)
        number = next(self._numbers)
        self._undos[number] = undo
        return {"undo": number}

    def undo(self, key: str, number: int) -> ResponseReturnValue:
        entry = self._entry(key)
        undo = self._undos.pop(number, None) or abort(404)
        undo()
        self._shelf.refresh(entry)
        return {}

    def find_faces(self, key: str) -> ResponseReturnValue:
        from album_caption.identity.scanning import scan_photos

        entry, session = self._entry(key), self._shelf.session
        photos = self._shelf.opened(entry).album.photos
        models = session.uncached_models(self._shelf.chosen.machine)
        self._shelf.refresh(entry, partial(scan_photos, photos, models, session.progress))
        return {}

    def dry_run(self, key: str) -> ResponseReturnValue:
        return self._report(self._entry(key), dry_run=True)

    def preview_page(self, key: str) -> ResponseReturnValue:
        return preview.preview_page(self._shelf, self._entry(key), self._chosen_publishing()), PREVIEW_HEADERS

    def write(self, key: str) -> ResponseReturnValue:
        return self._report(self._entry(key), dry_run=False)

    def _report(self, entry: Entry, *, dry_run: bool) -> bytes:
        if_approved = request.form.get("albums") == "approved"
        entries = self._approved() if if_approved else [entry]
        publishing = self._chosen_publishing()
        try:
            report = preview.write(self._shelf, entries, publishing, dry_run=dry_run, if_approved=if_approved)
        except AlbumCaptionError as error:
            report = preview.Report([], [str(error)])
        return self._render(
            "preview.html",
            entry=entry,
            publishing=publishing,
            formats=WRITERS,
            report=report,
            dry_run=dry_run,
            approved=len(self._approved()),
        )

    def _chosen_publishing(self) -> preview.Publishing:
        name = request.values.get("format", "html")
        if name not in WRITERS:
            abort(400)
        return replace(self._publishing, formats=[name], publish=request.values.getlist("publish"))

    def _approved(self) -> list[Entry]:
        return [entry for entry in self._shelf.entries.values() if entry.card and entry.card.is_approved]

    def _entry(self, key: str) -> Entry:
        return self._shelf.entries.get(key) or abort(404)

    def _photo(self, key: str, photo: str) -> Photo:
        entry = self._entry(key)
        self._shelf.keep_open(entry)
        return self._shelf.opened(entry).photos.get(photo) or abort(404)

    def _render(self, template: str, **values: object) -> bytes:
        # A file's name need not be UTF-8.
        return render_template(template, shelf=self._shelf, **values).encode(errors="replace")


def _jpeg(data: bytes) -> Response:
    return Response(data, headers=PICTURE_HEADERS, mimetype="image/jpeg")


def _as_message(error: Exception) -> Response:
    status = 404 if isinstance(error, UnreadableError) else 409
    return Response(str(error).encode(errors="replace"), status, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response

"""Who may use the page: only a browser on this machine that was given this run's address.

Any web site can make a browser send requests to a local port, and so can any other user of the machine. The token
keeps both out. It is part of each path and not a cookie, which the browser would also send to every other local port.
"""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

LOOPBACK = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
"""For every response that has none of its own."""


class Guard:
    """Passes a request on to the application only if its host, origin and token are right."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self.token = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)
        """Leads to the token once. It is for the browser's command line, which other users can read."""
        self._unused_ticket = [self.ticket]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return (self._own_answer(environ) or self._application)(environ, start_response)

    def _own_answer(self, environ: WSGIEnvironment) -> Response | None:
        request = Request(environ)
        host = request.headers.get("Host", "")
        # A site's own name can be made to resolve to this machine. The port may be that of an SSH tunnel.
        if host.partition(":")[0] not in (LOOPBACK, "localhost"):
            return _refusal(f"This page answers only at {LOOPBACK}.")
        # Browsers name the origin of every request that could change something.
        is_from_a_page = request.origin is not None or request.method not in ("GET", "HEAD")
        if is_from_a_page and request.origin != f"http://{host}":
            return _refusal("This page answers no other page's requests.")
        secret = shift_path_info(environ) or ""
        if _is_same(secret, self.token):
            return None
        if _is_same(secret, self.ticket) and self._take_ticket():
            return redirect(f"/{self.token}/")
        return _refusal("Open the address that album-caption review printed. Each run has a new one.")

    def _take_ticket(self) -> bool:
        try:
            return bool(self._unused_ticket.pop())
        except IndexError:
            return False


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(reason: str) -> Response:
    return Response(reason, 403, HEADERS, mimetype="text/plain")

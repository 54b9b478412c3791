"""A server on loopback that answers as Wikimedia Commons and Flickr are documented to. Every address is its own."""

import json
import random
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

KEY = "0123456789abcdef0123456789abcdef"
COMMONS, FLICKR = "/w/api.php", "/services/rest/"


@cache
def picture(number, width=240, kind="JPEG", quality=85):
    noise = Image.frombytes("RGB", (12, 9), random.Random(number).randbytes(12 * 9 * 3))
    noise.resize((width, width * 3 // 4), Image.Resampling.BICUBIC).save(data := BytesIO(), kind, quality=quality)
    return data.getvalue()


@dataclass
class Asked:
    path: str
    query: dict
    agent: str
    time: float = field(default_factory=time.monotonic)


class Server(ThreadingHTTPServer):
    """`results` has each search's photo numbers. `faults` has, by path, what to do in place of the next answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.results, self.faults, self.metadata, self.flickr_fields = {}, defaultdict(list), {}, {}
        self.widths = {}
        self.asked, self.busy, self.most_busy = [], [], defaultdict(int)
        self.picture, self.delay, self.infos_per_reply = picture, 0, 50

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def searches(self):
        return [asked for asked in self.asked if asked.path in (COMMONS, FLICKR)]

    def downloads(self):
        return [asked for asked in self.asked if asked.path.startswith("/image/")]

    def commons(self, query):
        wanted = {"action": "query", "format": "json", "generator": "search", "gsrnamespace": "6", "prop": "imageinfo"}
        if not wanted.items() <= query.items() or query["iiurlwidth"] not in ("500", "960", "1280"):
            return {"error": {"code": "badvalue", "info": "Unrecognized value."}}
        numbers = self.results.get(query["gsrsearch"].removeprefix("filetype:bitmap "), [])
        start, first_info = int(query.get("gsroffset", 0)), int(query.get("iicontinue", 0))
        if start >= 10_000:
            return {"error": {"code": "cirrussearch-offset-too-large", "info": "Up to 10000 results are supported."}}
        end, last_info = start + min(int(query["gsrlimit"]), 50), first_info + self.infos_per_reply
        pages = {}
        for place, number in reversed(list(enumerate(numbers[start:end]))):
            if number is not None:  # A file that was deleted after it was indexed.
                page = {"pageid": number, "ns": 6, "title": f"File:../../Photo {number}.jpg", "index": start + place}
                pages[number] = page | ({"imageinfo": [self.info(number)]} if first_info <= place < last_info else {})
        reply = {"query": {"pages": pages}} if pages else {}
        if last_info < len(numbers[start:end]):
            return reply | {"continue": {"iicontinue": str(last_info), "gsroffset": start, "continue": "gsroffset||"}}
        more = {"continue": {"gsroffset": end, "continue": "gsroffset||"}} if end < len(numbers) else {}
        return reply | {"batchcomplete": ""} | more

    def info(self, number):
        usual = {
            "ObjectName": f'Boat {number}<div style="display: none;">label QS:Len,"Boat"</div>',
            "ImageDescription": "<p>Sails &amp; masts</p><p>at <b>Cowes</b></p>",
            "Categories": "Regattas|Solent",
            "Artist": f'<a href="{self.address}/wiki/User">Zoë {number}</a>',
            "LicenseShortName": "CC BY-SA 4.0",
            "LicenseUrl": f"{self.address}/licence",
        }
        width, original = self.widths.get(number, 4000), f"{self.address}/original/{number}"
        return {
            "mime": "image/jpeg",
            "width": width,
            "url": original,
            "thumburl": f"{self.address}/image/{number}" if width > 960 else original,
            "descriptionurl": f"{self.address}/wiki/{number}",
            "extmetadata": {name: {"value": value} for name, value in self.metadata.get(number, usual).items()} or [],
        }

    def flickr(self, query):
        if query.get("api_key") != KEY:
            return {"stat": "fail", "code": 100, "message": f"Invalid API Key ({query.get('api_key')})"}
        start, end = int(query.get("min_upload_date", 0)), int(query.get("max_upload_date", 2**40))
        numbers = [n for n in self.results.get(query["text"], []) if start <= 1_200_000_000 + 90_000 * n <= end]
        size, page = min(int(query["per_page"]), 500), int(query["page"])
        first = min((page - 1) * size, 4000 - size)
        photos = [self.flickr_photo(number) for number in numbers[first : first + size]]
        found = {"page": page, "pages": -(-len(numbers) // size), "total": str(len(numbers)), "photo": photos}
        return {"photos": found, "stat": "ok"}

    def flickr_photo(self, number):
        return {
            "id": str(number),
            "owner": "1@N00",
            "ownername": f"Zoë {number}",
            "title": f"Boat {number}",
            "description": {"_content": "Sails &amp; <b>masts</b>"},
            "tags": "regatta solent",
            "license": "4",
            "url_l": f"{self.address}/image/{number}",
        } | self.flickr_fields.get(number, {})


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query, kind = dict(parse_qsl(url.query)), url.path.split("/")[1]
        server.asked.append(Asked(url.path, query, self.headers["User-Agent"]))
        server.busy.append(kind)
        server.most_busy[kind] = max(server.most_busy[kind], server.busy.count(kind))
        time.sleep(server.delay)
        server.busy.remove(kind)
        if server.faults[url.path]:
            server.faults[url.path].pop(0)(self)
        elif kind == "image":
            disposition = {"Content-Disposition": 'attachment; filename="../../theirs.jpg"'}
            self.answer(server.picture(int(url.path.rpartition("/")[2])), headers=disposition)
        elif url.path in (COMMONS, FLICKR):
            self.answer(server.commons(query) if url.path == COMMONS else server.flickr(query))
        else:
            self.answer(b"", 404)

    def answer(self, body, status=200, headers=()):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def handle(self):
        with suppress(ConnectionError):  # The client gave up.
            super().handle()

    def log_message(self, *arguments):
        pass


def answer(body=b"", status=200, headers=()):
    return lambda handler: handler.answer(body, status, headers)


def redirect(path):
    return lambda handler: handler.answer(b"", 302, {"Location": handler.server.address + path})


def cut(handler):
    handler.answer(picture(0)[:500], headers={"Content-Length": 5000})
    handler.close_connection = True


def endless(chunk, pause=0):
    def send(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
        while True:
            handler.wfile.write(chunk)
            time.sleep(pause)

    return send

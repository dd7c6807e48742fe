"""Stands between the network and the site, so that a slow client holds a connection and never one of the threads.

A request is received whole before a thread is given it, and a download borrows a thread for each piece. Django's own
ASGI handler would start a thread, and so open a database connection, for every request.
"""

import asyncio
import io
import sys
import tempfile
from collections.abc import Awaitable, Callable, Hashable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.http import HttpResponse, HttpResponseBase

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
InThread = Callable[..., Awaitable[Any]]

_MEGABYTE = 1024 * 1024
# What a download is sent in, and the most of a request that is held in memory. A take-down then needs no disk.
_PIECE = 64 * 1024


class _NotTaken(Exception):
    """A request that the site never sees: its status, and a sentence."""


class Gateway:
    """An ASGI application around Django's WSGI one. A request's method and path choose its lane, which has threads."""

    # Seconds for which a client may send or read nothing. A transfer that keeps moving may take as long as it likes.
    patience = 120.0
    largest_request = 256 * _MEGABYTE
    room_for_uploads = 1024 * _MEGABYTE

    def __init__(
        self, site: Callable[..., HttpResponseBase], threads: Mapping[Any, int], lane_of: Callable[[str, str], Hashable]
    ) -> None:
        self._site, self._lane_of = site, lane_of
        self._lanes = {lane: ThreadPoolExecutor(most, thread_name_prefix="site") for lane, most in threads.items()}
        self._held = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        request = _wsgi_request(scope)
        lane = self._lanes[self._lane_of(scope["method"], request["PATH_INFO"])]
        in_thread: InThread = partial(asyncio.get_running_loop().run_in_executor, lane)
        try:
            if scope["method"] in ("GET", "HEAD"):
                started = await in_thread(self._ask_site, request)
            else:
                started = await self._receive_and_ask(request, receive, in_thread)
        except _NotTaken as refusal:
            status, sentence = refusal.args
            headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"connection", b"close")]
            started = {"type": "http.response.start", "status": status, "headers": headers}, f"{sentence}\n".encode()
        start, content = started
        await send(start)
        if isinstance(content, bytes):
            await send({"type": "http.response.body", "body": content})
        else:
            await self._stream(content, receive, send, in_thread)

    async def _receive_and_ask(self, request: Message, receive: Receive, in_thread: InThread) -> Any:
        too_large = _NotTaken(413, f"That is too large. No more than {self.largest_request >> 20} MB can be sent.")
        if int(request.get("CONTENT_LENGTH", 0)) > self.largest_request:
            if request["PATH_INFO"].startswith("/admin/"):
                raise too_large
            # The public forms refuse it by its length alone, and do so in the reader's language.
            return await in_thread(self._ask_site, request)
        size, more = 0, True
        body: IO[bytes] = tempfile.SpooledTemporaryFile(_PIECE)  # noqa: SIM115
        try:
            while more:
                piece, more = await self._next_part(receive)
                size += len(piece)
                self._held += len(piece)
                if size > self.largest_request:
                    raise too_large
                if not (self._has_room(size) and _written(body, piece)):
                    raise _NotTaken(
                        503, "The server has no room for this just now. Please send it without its file, or later."
                    )
            body.seek(0)
            return await in_thread(self._ask_site, request | {"wsgi.input": body, "CONTENT_LENGTH": str(size)})
        finally:
            self._held -= size
            with suppress(OSError):  # A full disk fails once more here.
                body.close()

    def _has_room(self, size: int) -> bool:
        return size <= _PIECE or self._held <= self.room_for_uploads

    async def _next_part(self, receive: Receive) -> tuple[bytes, bool]:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.patience):
                message = await receive()
            if message["type"] == "http.request":
                return message["body"], message["more_body"]
        raise _NotTaken(408, "This did not all arrive, and nothing was saved. Please send it again.")

    def _ask_site(self, request: Message) -> tuple[Message, bytes | HttpResponseBase]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]

        response = self._site(request, start_response)
        if isinstance(response, HttpResponse) or request["REQUEST_METHOD"] == "HEAD":
            response.close()
            return start, getattr(response, "content", b"")
        return start, response

    async def _stream(self, response: Any, receive: Receive, send: Send, in_thread: InThread) -> None:
        """A download that is given up is left unfinished, which tells the client that it is not whole."""
        gone = asyncio.create_task(_until_gone(receive))
        try:
            chunks, more = iter(response), True
            with suppress(TimeoutError):
                while more and not gone.done():
                    piece, more = await in_thread(_next_piece, chunks)
                    async with asyncio.timeout(self.patience):
                        await send({"type": "http.response.body", "body": piece, "more_body": more})
        finally:
            gone.cancel()
            await in_thread(response.close)


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _written(file: IO[bytes], piece: bytes) -> bool:
    with suppress(OSError):
        file.write(piece)
        file.flush()
        return True
    return False


def _next_piece(chunks: Iterator[bytes]) -> tuple[bytes, bool]:
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= _PIECE:
            return bytes(piece), True
    return bytes(piece), False


def _wsgi_request(scope: Message) -> Message:
    request = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        # X_Forwarded_For, which a proxy passes on untouched, would be taken for the proxy's own X-Forwarded-For.
        if b"_" in name:
            continue
        key, text = name.decode().upper().replace("-", "_"), value.decode("latin-1")
        if key not in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            key = f"HTTP_{key}"
            if key in request:
                text = f"{request[key]}{'; ' if key == 'HTTP_COOKIE' else ','}{text}"
        request[key] = text
    return request

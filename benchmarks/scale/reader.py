"""A reader on the loopback, who keeps one connection and takes compressed answers, as a browser does.

It is written out because a general client would cost more for each request than a kept page does.
"""

import asyncio
import gzip
import re
from dataclasses import dataclass

from .processes import LOOPBACK

_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)")
PATIENCE = 60


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    head: bytes
    sent: bytes

    @property
    def text(self) -> str:
        return (gzip.decompress(self.sent) if b"content-encoding: gzip" in self.head else self.sent).decode()


class Reader:
    def __init__(self, port: int, cookie: str = "") -> None:
        self._port = port
        self._headers = "Host: localhost\r\nAccept-Encoding: gzip\r\n" + (f"Cookie: {cookie}\r\n" if cookie else "")

    async def __aenter__(self) -> "Reader":
        self._in, self._out = await asyncio.open_connection(LOOPBACK, self._port)
        return self

    async def __aexit__(self, *_trouble: object) -> None:
        self._out.close()

    async def get(self, address: str) -> Answer:
        self._out.write(f"GET {address} HTTP/1.1\r\n{self._headers}\r\n".encode())
        async with asyncio.timeout(PATIENCE):
            head = (await self._in.readuntil(b"\r\n\r\n")).lower()
            if length := _LENGTH.search(head):
                return Answer(int(head[9:12]), head, await self._in.readexactly(int(length[1])))
            body = b""
            while size := int(await self._in.readline(), 16):
                body += (await self._in.readexactly(size + 2))[:-2]
            await self._in.readline()
            return Answer(int(head[9:12]), head, body)

    async def page(self, address: str) -> Answer:
        if (answer := await self.get(address)).status != 200:
            raise RuntimeError(f"{address} answered {answer.status}.")
        return answer

"""Many readers at once, while a list is imported and published and a moderator edits and withdraws."""

import asyncio
import itertools
import json
import random
import re
import statistics
import sys
import time
from asyncio.subprocess import PIPE
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from benchmarks import invented

from .addresses import SEEN, Questions
from .archives import ROOT, Archive
from .reader import Answer, Reader

LIST_SIZE = 5000
_PERSON = re.compile(r"/people/([a-z0-9]{10})/")
_OWN_PAGE = re.compile(rf"(?:/api/v1)?{_PERSON.pattern}")


@dataclass
class Watch:
    """What the readers met."""

    moderated: list[str]
    withdrawn: dict[str, float] = field(default_factory=dict)  # When each withdrawal returned.
    waits: list[float] = field(default_factory=list)
    edits: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    gone: int = 0
    served_after_withdrawal: int = 0

    def judge(self, address: str, asked_at: float, answer: Answer) -> None:
        self.waits.append(time.monotonic() - asked_at)
        own = _OWN_PAGE.match(address)
        if answer.status == 410 and own and own[1] in self.moderated:
            self.gone += 1
        elif answer.status != 200:
            self.errors[f"status {answer.status}"] += 1
        elif any(self.withdrawn.get(id_, asked_at) < asked_at for id_ in _PERSON.findall(address + answer.text)):
            self.served_after_withdrawal += 1


def _addresses(asked: Questions, watch: Watch, names: dict[str, str]) -> Iterator[str]:
    """Half go to the people who are being edited and withdrawn, by their page, the API or a search for their name."""
    chance, anyone, lists, searches = random.Random(1), asked.any_people(), asked.names(), asked.searches()
    # A list's last page can go when someone is withdrawn, so readers keep to the first.
    lists = (re.sub(r"page/\d+/", "", each) for each in lists)
    while True:
        now = len(watch.edits)
        person = chance.choice(watch.moderated[max(0, now - 4) : now + 3] or watch.moderated)
        yield from (f"/people/{person}/", next(anyone), f"/people/{person}/", next(anyone), next(searches))
        yield from (f"/api/v1/people/{person}/", f"/people/{person}/", names[person], next(lists), "/")


async def _read(port: int, addresses: Iterator[str], watch: Watch, until: float) -> None:
    while time.monotonic() < until:
        try:
            async with Reader(port) as reader:
                while (asked_at := time.monotonic()) < until:
                    watch.judge(address := next(addresses), asked_at, await reader.get(address))
        except (OSError, EOFError) as trouble:
            watch.errors[type(trouble).__name__] += 1
            await asyncio.sleep(0.1)


async def _moderate(archive: Archive, watch: Watch, seconds: float) -> None:
    line = [sys.executable, "-m", "benchmarks.scale.inside", "moderate", str(seconds), *watch.moderated]
    process = await asyncio.create_subprocess_exec(*line, env=archive.environment, stdout=PIPE)
    assert process.stdout
    async for said in process.stdout:
        what, person, took = said.decode().split()
        watch.edits.append(float(took))
        if what == "withdrawn":
            watch.withdrawn[person] = time.monotonic()
    if await process.wait():
        watch.errors["the moderator failed"] += 1


async def _import(archive: Archive, until: float) -> int:
    """List after list, each imported and published, until the time is up. Returns how many people that was."""

    async def command(*arguments: object) -> Any:
        line = map(str, [sys.executable, ROOT / "manage.py", *arguments, "--json"])
        process = await asyncio.create_subprocess_exec(*line, env=archive.environment, stdout=PIPE, stderr=PIPE)
        report, errors = await process.communicate()
        if process.returncode not in (0, 3):
            raise RuntimeError(f"{arguments[0]} failed:\n{errors.decode()[-2000:]}")
        return json.loads(report)

    count, path = 0, archive.folder / "more.csv"
    for size in itertools.count(min(archive.size, LIST_SIZE) + 1):
        if time.monotonic() > until:
            break
        await asyncio.to_thread(invented.write_list, path, size)
        batch = await command("import_list", path, "--source", f"A list of {time.time_ns()}", *invented.MAPPING)
        count += (await command("publish", "--import", batch["import"], "--basis", "public-record"))["published"]
    return count


def measure(archive: Archive, readers: int, seconds: float) -> dict[str, Any]:
    """It changes the archive, and so comes last."""
    asked = Questions(archive, archive.described())
    watch = Watch(asked.people[:SEEN])

    async def crowd(port: int) -> int:
        async with Reader(port) as reader:
            records = [json.loads((await reader.page(f"/api/v1/people/{id_}/")).text) for id_ in watch.moderated]
        names = {each["id"]: f"/search/?q={quote(each['name'])}" for each in records}
        addresses, until = _addresses(asked, watch, names), time.monotonic() + seconds
        reading = (_read(port, addresses, watch, until) for _ in range(readers))
        imported, *_ = await asyncio.gather(_import(archive, until), _moderate(archive, watch, seconds), *reading)
        return int(imported or 0)

    with archive.serving(workers=2) as server:
        imported, megabytes = asyncio.run(crowd(server.port)), server.megabytes()
    if logged := len(re.findall("^Traceback|ERROR", (archive.folder / "serve.log").read_text(), re.MULTILINE)):
        watch.errors["in the server's log"] = logged
    return {
        "Requests": len(watch.waits),
        "Errors": ", ".join(f"{count} ({what})" for what, count in watch.errors.items()) or 0,
        "Withdrawals": len(watch.withdrawn),
        "Answers that a person has gone": watch.gone,
        "Answers that showed a withdrawn person": watch.served_after_withdrawal,
        "People imported and published": imported,
        "A reader’s median wait, ms": round(1000 * statistics.median(watch.waits)),
        "A reader’s longest wait, ms": round(1000 * max(watch.waits)),
        "The moderator’s median wait, ms": round(1000 * statistics.median(watch.edits or [0])),
        "The moderator’s longest wait, ms": round(1000 * max(watch.edits, default=0)),
        "The largest server process, MB": megabytes,
    }

"""The operator's upload command as the copy's destination."""

import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from archive.public import read
from archive.values.errors import Refused
from memorial.server.copy_settings import CHANGES, FOLDER
from memorial.static_site.digests import digest_of

from . import command_guard
from .base import Check, Destination
from .outbox import Outbox, workshop

SECONDS_FOR_A_RUN = 20 * 60
SECONDS_FOR_A_LIST_OF_REMOVALS = 2 * 60
_LISTED_AT_ONCE = 2000
LOG = "upload.log"
_NONE_OF_ITS_BUSINESS = ("MEMORIAL_", "DATABASE_URL", "PGPASSWORD")


class CommandDestination(Destination):
    def __init__(self, words: tuple[str, ...]) -> None:
        self.words, self.identity = words, digest_of(repr(words).encode())

    def prepare(self, outbox: Outbox, *, afresh: bool) -> None:
        # Another command may lead to the same place, so what has yet to be deleted is not forgotten.
        if afresh or outbox.recall("destination") != self.identity:
            outbox.send_all_again()
            outbox.arrive(self.identity, "")

    def send(self, outbox: Outbox, check: Check, *, urgent: bool) -> list[str]:
        # A server that is started on a new machine, before the restore, would replace the memorial with an empty one.
        if not (urgent or outbox.has_sent_any() or read.count(read.People(), read.site())):
            raise Refused(_("Nobody has been published in this archive yet, so the first upload is waiting."))
        if any(CHANGES in word for word in self.words):
            self._send_by_lists(outbox, check, urgent=urgent)
        elif outbox.unsent("", 1, urgent=urgent):
            outbox.sending_all()
            self._run(outbox, check, SECONDS_FOR_A_RUN)
            outbox.delivered_all()
        return []

    def _send_by_lists(self, outbox: Outbox, check: Check, *, urgent: bool) -> None:
        listing = workshop() / "changes"
        while paths := outbox.unsent("", _LISTED_AT_ONCE, urgent=urgent):
            written = [each for each in paths if outbox.has(each)]
            gone = [each for each in paths if not outbox.has(each)]
            listed = [*written, *filter(outbox.was_sent, gone)]
            folders = {f"{folder}/" for each in listed for folder in PurePosixPath(each).parents[:-1]}
            outbox.sending(written)
            try:
                listing.write_text("".join(f"/{each}\n" for each in sorted({*listed, *folders})))
                self._run(outbox, check, SECONDS_FOR_A_LIST_OF_REMOVALS if urgent else SECONDS_FOR_A_RUN)
            finally:
                listing.unlink(missing_ok=True)
            outbox.delivered(written, gone)

    def _run(self, outbox: Outbox, check: Check, seconds: float) -> None:
        changes, began = str(workshop() / "changes"), time.time()
        words = [each.replace(FOLDER, str(outbox.root)).replace(CHANGES, changes) for each in self.words]
        variables = {key: value for key, value in os.environ.items() if not key.startswith(_NONE_OF_ITS_BUSINESS)}
        try:
            with (
                (workshop() / LOG).open("wb") as log,
                # Leaving this block closes the guard's input, and waits for it.
                subprocess.Popen(
                    [sys.executable, "-I", "-S", command_guard.__file__, *words],
                    cwd=outbox.root,
                    env=variables,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                ) as guard,
            ):
                _wait(guard, check, seconds)
        finally:
            # rsync takes two versions of a file for the same if they have one size and were written in one second.
            time.sleep(min(1.02, max(0, math.floor(began) + 1.02 - time.time())))
        if guard.returncode == command_guard.CANNOT_START:
            raise Refused(_("The upload command cannot be started. Install it, or check MEMORIAL_COPY_COMMAND."))
        if guard.returncode:
            # What it printed may hold a password, so that is for the operator alone.
            raise Refused(
                _("The upload command failed, with status %s. The server’s “static-copy/upload.log” may say why.")
                % guard.returncode
            )
        # It may list the files of someone who has been erased.
        (workshop() / LOG).unlink()


def _wait(guard: "subprocess.Popen[bytes]", check: Check, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            guard.wait(0.1)
            return
        check()
    raise Refused(
        _("The upload command did not finish in %s minutes, and was stopped. The host may not be answering.")
        % math.ceil(seconds / 60)
    )

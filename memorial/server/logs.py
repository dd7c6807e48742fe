"""Writes log lines that say what failed and where in the code, and never whom it concerned."""

import logging
import traceback

from archive.db.failures import describe_trouble


class DiscreetFormatter(logging.Formatter):
    """Leaves out paths, query strings and the messages of exceptions: each can hold a name or a private link."""

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {record.levelname} {record.name}: {_message(record)}"
        if record.exc_info and (error := record.exc_info[1]):
            return f"{line}\n{_failure(error)}"
        return line


def _message(record: logging.LogRecord) -> str:
    if (request := getattr(record, "request", None)) is not None:
        match = getattr(request, "resolver_match", None)
        route = f"/{match.route}" if match else "(no route)"
        return f"{getattr(request, 'method', '')} {route} answered {getattr(record, 'status_code', 'with an error')}"
    if record.name.partition(".")[0] in ("archive", "memorial"):
        return record.getMessage()
    # Libraries put what they were working on in the arguments, or on the lines after the first.
    return str(record.msg).partition("\n")[0]


def _failure(error: BaseException) -> str:
    if not isinstance(error, OSError) and (sentence := describe_trouble(error)):
        return sentence
    parts: list[str] = []
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        frames = "".join(traceback.format_tb(link.__traceback__))
        reason = f": {link.strerror}" if isinstance(link, OSError) and link.strerror else ""
        parts.append(f"Traceback (most recent call last):\n{frames}{type(link).__qualname__}{reason}")
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\nwhich led to:\n".join(reversed(parts))

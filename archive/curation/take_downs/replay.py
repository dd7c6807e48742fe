"""Find the logs of take-downs, and take down again whatever they know of and this archive does not."""

import datetime
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from django.conf import settings
from django.db.models import Q
from django.utils.translation import gettext as _

from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.erasure.erasures import confirm_erasure, erase
from archive.curation.site.languages import archive_gettext
from archive.curation.transactions import chunks, writing
from archive.models import Ability, Action, HistoryEntry, Merge, User, Victim
from archive.models.backups import TakeDown
from archive.models.duplicates import group_of
from archive.preservation.backups import contents, encryption
from archive.preservation.backups.bags import open_bag
from archive.preservation.take_downs import log_copies, log_format
from archive.preservation.take_downs.log_format import Log, Removal
from archive.preservation.take_downs.seals import unseal
from archive.values.errors import Refused

from .kinds import DOWN, Kind
from .log import BEGUN, KINDS, replaying
from .mentions import TAKEN_OUT
from .people import ERASED


@dataclass(slots=True)
class Logs:
    given: list[list[Log]] = field(default_factory=list)  # For each path that the operator named.
    found: list[Log] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)

    def ours(self) -> list[Log]:
        """Those of the archive that the database now holds. One of 0.1.0 does not say, but its ids are no other's."""
        known = ("", log_format.archive_id())
        for logs in self.given:
            if logs and not any(each.archive in known for each in logs):
                raise Refused(_("%s is the log of another archive. Nothing was changed.") % logs[0].path)
        every = (*(each for logs in self.given for each in logs), *self.found)
        return list({each.path.resolve(): each for each in every if each.archive in known}.values())


@dataclass(slots=True)
class Reapplied:
    logs: list[Log] = field(default_factory=list)
    later: int = 0  # Lines that this archive did not have.
    changed: Counter[str] = field(default_factory=Counter)  # By kind.
    doubts: list[str] = field(default_factory=list)  # Why something may have been missed.
    to_erase: list[str] = field(default_factory=list)
    # By the id of each erased person: the places from which their name was taken, where the log says.
    taken_out: dict[str, Sequence[str]] = field(default_factory=dict)
    erased: int = 0

    @property
    def withdrawn(self) -> int:
        return self.changed["withdrawn"]


def _read(path: Path) -> Log:
    with path.open("rb") as file:
        return log_format.read(file, path)


def _read_given(path: Path, key: str) -> list[Log]:
    if path.is_dir() and ((found := log_copies.logs_in(path)) or (path / contents.SECRET).exists()):
        return list(map(_read, found))  # A data folder has none if nothing was ever taken down.
    if path.is_dir() or encryption.is_encrypted(path) or zipfile.is_zipfile(path):
        with open_bag(path, key) as bag, bag.open(log_format.FILE_NAME) as file:
            return [log_format.read(file, path)]
    return [_read(path)]


def find_logs(given: Iterable[Path], backup: Path | None = None, key: str = "") -> Logs:
    """`given` are logs, their folders or later backups. The data folder and the backup's own are always looked in."""
    logs = Logs([_read_given(path, key) for path in given])
    folders = [Path(settings.MEMORIAL_HOME), *([backup.absolute().parent, backup.resolve().parent] if backup else [])]
    for path in (path for folder in dict.fromkeys(map(Path.resolve, folders)) for path in log_copies.logs_in(folder)):
        try:
            logs.found.append(_read(path))
        except (Refused, OSError):
            logs.unreadable.append(path)
    return logs


def take_down_again(user: User, logs: Logs, made_at: datetime.datetime | None = None) -> Reapplied:
    """Call it in a transaction that holds the lock, and `erase_again` after that. It is safe to do again."""
    result = Reapplied(ours := logs.ours())
    known = set(TakeDown.objects.values_list("key", flat=True).iterator())
    every = [line for log in ours for line in log.lines]
    later = list({line.key: line for line in every if line.key and line.key not in known}.values())
    old = _unknown_here([line for line in every if not line.key])
    result.later = sum(line.what != BEGUN for line in later)
    result.to_erase = sorted({line.id for line in every if line.what == ERASED.what})
    _note_gaps(result, logs, later, known, made_at)
    in_order = [line.after for line in later] == [log_format.last_key(), *(line.key for line in later)][:-1]
    log_format.store(later)
    with replaying():
        _part_from_the_erased(user, set(result.to_erase))
        _apply(user, later, result, in_order=in_order)
    # These are logged afresh.
    _apply(user, [msgspec.structs.replace(line, items=(DOWN,)) for line in old], result, in_order=True)
    # So that they are erased even if this process ends before `erase_again` has reached them.
    for id_, why, keys in _to_erase(result):
        confirm_erasure(user, id_, why, keys, only_those=bool(keys))
    return result


def _to_erase(result: Reapplied) -> Iterator[tuple[str, str, list[str]]]:
    """Whoever is still here, with the reason, and the places from which their name was taken."""
    for id_ in result.to_erase:
        if Victim.objects.filter(id=id_).exists():
            keys = [key for each in group_of(id_) for key in result.taken_out.get(each, ())]
            yield id_, archive_gettext("Erased after the backup that this archive was restored from."), keys


def _note_gaps(
    result: Reapplied, logs: Logs, later: Sequence[Removal], known: set[str], made_at: datetime.datetime | None
) -> None:
    result.doubts += [_("%s cannot be read.") % path for path in logs.unreadable]
    whole = [log for log in result.logs if log.archive and not log.stops_short]
    covered = known | {line.key for log in whole for line in log.lines}
    for log in result.logs:
        # A whole copy makes up for it, if that goes further.
        goes_on = any(other.lines and other.lines[-1].key not in {each.key for each in log.lines} for other in whole)
        if log.stops_short and not (goes_on and all(line.key in covered for line in log.lines)):
            result.doubts.append(_("%s stops short: its last lines are lost.") % log.path)
    present = known | {"", *(line.key for line in later)}
    if any(line.after not in present for line in later):
        result.doubts.append(_("Some lines are missing from the log."))
    if made_at and any(line.what == BEGUN and line.at > made_at for line in later):
        result.doubts.append(_("The log does not reach back as far as this backup."))


def _apply(user: User, lines: Sequence[Removal], result: Reapplied, *, in_order: bool) -> None:
    """A record's last line says what is down on it. But where the log has gaps or branches, no line cancels another."""
    said: dict[tuple[str, str], dict[str, list[Removal]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        said[line.what, line.kind][line.id].append(line)
    for kind in KINDS:
        records = said.pop((kind.what, kind.about), {})
        for ids in chunks(sorted(records)):
            waiting = {id_: records[id_][-1:] if in_order else records[id_] for id_ in ids}
            while waiting:
                _apply_once(user, kind, [each.pop(0) for each in waiting.values()], result)
                waiting = {id_: each for id_, each in waiting.items() if each}
    if any(what != BEGUN for what, _about in said):
        raise Refused(_("The log was written by a newer release of Memorial. Upgrade Memorial to restore with it."))


def _apply_once(user: User, kind: Kind, lines: Sequence[Removal], result: Reapplied) -> None:
    down: dict[str, Sequence[str]] = {}
    for line in lines:
        if line.sealed and (opened := unseal(line.sealed)):
            down[line.id] = msgspec.json.decode(opened, type=list[str])
        elif line.sealed:
            doubt = _("A line about %(id)s (%(what)s) was sealed with another secret, and cannot be read.")
            result.doubts.append(doubt % {"id": line.id, "what": line.what})
        elif line.items and not kind.sealed:
            down[line.id] = line.items
    if kind is TAKEN_OUT:
        result.taken_out |= down
    elif down:
        with writing(user, Ability.ADMINISTER) as write:
            if count := kind.apply(write, down):
                result.changed["withdrawn" if kind is ERASED else kind.what] += count


def erase_again(user: User, result: Reapplied) -> None:
    """Outside any transaction, because an erasure ends by wiping the database's file."""
    for id_, why, keys in _to_erase(result):
        result.erased += len(erase(user, id_, why, keys, only_those=bool(keys)).people)


def _part_from_the_erased(user: User, erased: set[str]) -> None:
    """An erasure lists every record of its person. One that it does not list had been found to be someone else."""
    for ids in chunks(sorted(erased)):
        links = Merge.objects.filter(Q(victim__in=ids) | Q(into__in=ids)).values_list("victim", "into")
        for person, into in list(links):
            if (person in erased) != (into in erased):
                unmerge(user, person, archive_gettext("Parted after the backup that this archive was restored from."))


def _unknown_here(lines: Sequence[Removal]) -> list[Removal]:
    """Those of 0.1.0's lines that are not in this archive's history. One that is may have been reversed on purpose."""
    unknown = []
    for kind, column in (("person", "victim"), ("event", "event")):
        latest = {each.id: each for each in sorted(lines, key=lambda each: each.at) if each.kind == kind}
        for some in chunks(list(latest.values())):
            ids = {id_ for each in some for id_ in (each.id, each.through)}
            entries = list(HistoryEntry.objects.filter(**{f"{column}__in": ids}).values_list(column, "at", "action"))
            moments = {(id_, at) for id_, at, _action in entries}
            # A withdrawal since, such as one that this made before, or else the entry made at that very moment.
            withdrawals = ((id_, at) for id_, at, action in entries if action == Action.WITHDRAWN)
            since = {id_ for id_, at in withdrawals if id_ in latest and at > latest[id_].at}
            unknown += [
                each for each in some if each.id not in since and (each.through or each.id, each.at) not in moments
            ]
    return unknown

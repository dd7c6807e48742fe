"""Tell an account's history in sentences."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.shared import history
from archive.curation.accounts.changes import Change
from archive.models import Action, HistoryEntry, Role

SHOWN = 30

_VERBS = {
    Change.JOINED: gettext_lazy("accepted an invitation"),
    Change.ACCESS: gettext_lazy("changed what this account may do"),
    Change.DEACTIVATED: gettext_lazy("deactivated this account"),
    Change.REACTIVATED: gettext_lazy("reactivated this account"),
    Change.PASSWORD: gettext_lazy("changed their password"),
    Change.LINK_MADE: gettext_lazy("made a sign-in link"),
    Change.LINK_CANCELLED: gettext_lazy("cancelled a sign-in link"),
    Change.LINK_USED: gettext_lazy("chose a new password with a sign-in link"),
    Change.TWO_FACTOR_ON: gettext_lazy("set up an authenticator app"),
    Change.TWO_FACTOR_OFF: gettext_lazy("turned off two-factor sign-in"),
    Change.CODES_MADE: gettext_lazy("made new recovery codes"),
    Change.CODE_USED: gettext_lazy("signed in with a recovery code"),
}


def last_access_change(account_id: int) -> str:
    return str(_entries(account_id).filter(detail__change=Change.ACCESS).values_list("id", flat=True).first() or 0)


def told(account_id: int) -> list[history.Told]:
    return [_tell(entry) for entry in _entries(account_id).select_related("actor")[:SHOWN]]


def _entries(account_id: int) -> QuerySet[HistoryEntry]:
    entries = HistoryEntry.objects.filter(victim=None, action=Action.ACCOUNT_CHANGED)
    return entries.filter(detail__account=account_id).order_by("-id")


def _tell(entry: HistoryEntry) -> history.Told:
    detail = entry.detail or {}
    verb = _VERBS[detail["change"]] if "change" in detail else _("made this the first administrator’s account")
    changes = []
    for column, (before, after) in detail.get("changes", {}).items():
        if column == "role":
            changes.append(history.Change(_("Role"), str(Role(after).label), str(Role(before).label)))
        else:
            words = _("may see them") if after else _("may no longer see them")
            changes.append(history.Change(_("Confidential sources and family contacts"), words))
    return history.Told(entry.at, f"{entry.actor} {verb}", changes, "")

"""Say whether readers can hear a recording that was cleared, and if not, why."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.models import Excerpt
from archive.public.build.recordings import KeptBack, why_kept_back

WHY_KEPT_BACK = {
    KeptBack.NO_TRANSCRIPT: gettext_lazy("this part has no transcript"),
    KeptBack.PART_OF_A_LINE: gettext_lazy("it begins or ends in the middle of a line of the transcript"),
    KeptBack.NAME: gettext_lazy(
        "its words, title or credit hold a name that is withheld: a protected one, or that of someone who is not public"
    ),
    KeptBack.PERSON: gettext_lazy("it is cited for someone who is not public"),
    KeptBack.WISHES: gettext_lazy("it speaks of someone whose family has asked for less to be shown"),
    KeptBack.PRIVATE_FACT: gettext_lazy("a fact or a quotation that was taken from this part is private"),
    KeptBack.SOURCE: gettext_lazy("no public page cites this source"),
}


def standing_words(excerpt: Excerpt) -> str:
    """Empty while readers can hear it."""
    if (why := why_kept_back(excerpt)) is not KeptBack.NOT_CUT:
        return _("Kept back, because %s.") % WHY_KEPT_BACK[why] if why else ""
    if excerpt.trouble or not (excerpt.source_file.access_copy_id or excerpt.source_file.due_at):
        return _("It could not be cut. Choose “Prepare again”.")
    return _("It is being cut, and readers can hear it when that is done.")

"""The words of the mail to a letter's sender. They are in the public site's catalogue, as the form was."""

from django.conf import settings
from django.utils.translation import gettext as _

from archive.models import Letter


def answer_mail(letter: Letter) -> tuple[str, list[str]]:
    """The subject, and the paragraphs."""
    opening = _("A moderator has read your letter. The private link that you were given shows the outcome.")
    closing = _("If you did not write to us, please ignore this.")
    return _("Your letter has been answered"), [opening, letter.answer, closing, settings.MEMORIAL_URL]

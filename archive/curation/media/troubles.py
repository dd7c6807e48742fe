"""Say what is under way or amiss with a source's file, for the desk and the commands alike."""

from django.utils.translation import gettext as _

from archive.models import SourceFile, Trouble
from archive.preservation.media.ocr import pack_for

from .preparation import language_of


def notice_of(file: SourceFile) -> str:
    """What is under way or amiss, and what to do about it."""
    if file.names_the_erased:
        return _("It names someone who was erased, so the copies that did were deleted. The original is kept.")
    if file.due_at and file.is_recording:
        return _("A copy that your browser can play is being made. A long video can take hours.")
    if file.due_at:
        return _("Its pages are being prepared and read.")
    if file.trouble in (Trouble.NO_TESSERACT, Trouble.NO_LANGUAGE):
        language = language_of(file)
        packages = f"tesseract-ocr-{pack_for(language).replace('_', '-')}"
        if file.trouble == Trouble.NO_TESSERACT:
            why, packages = _("Tesseract is not installed on the server"), f"tesseract-ocr {packages}"
        else:
            why = _("Tesseract on the server does not know the language “%s”") % language
        words = _(
            "Its text has not been read, because %(why)s. Ask whoever runs the server to install: %(packages)s. "
            "It is then read by itself. Meanwhile you can type the text."
        )
        return words % {"why": why, "packages": packages}
    if file.trouble == Trouble.NOT_READ:
        return _("Some of its pages could not be read. Type their text, or have it read again.")
    if file.trouble:
        return _("No copy could be made: part of the file may be damaged. The original is kept, and can be downloaded.")
    return ""

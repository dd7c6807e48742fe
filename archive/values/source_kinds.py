"""The kinds of source."""

from django.utils.translation import gettext_lazy as _

SOURCE_KINDS = {
    "news": _("News report"),
    "official": _("Official record"),
    "testimony": _("Testimony"),
    "family": _("Family statement"),
    "list": _("List"),
    "book": _("Book"),
    "photograph": _("Photograph"),
    "personal": _("Personal knowledge"),
    "other": _("Document"),
}

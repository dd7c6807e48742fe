"""One tag: whether it is public, its name, merging it into another, and deleting it."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from archive.admin.shared.counts import about_count
from archive.admin.shared.inputs import form_of, line, tick
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.people import tags
from archive.curation.transactions import writing
from archive.models import Ability, Tag, TaggedEvent, TaggedVictim
from archive.values.errors import Refused


@admin_view(Ability.REVIEW)
def change_tag(request: DeskRequest, tag_id: int) -> HttpResponse:
    tag, user, back = get_object_or_404(Tag, id=tag_id), request.user, address("fields")

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        name = data["name"] or tag.name
        with writing(user, Ability.REVIEW):
            if data["delete"]:
                tags.delete_tag(user, tag_id)
                message = _("The tag has been deleted.")
            elif (other := tags.tag_called(name, apart_from=tag_id)) and (data["merge"] or name != tag.name):
                if not data["merge"]:
                    raise Refused(_("There is a tag called “%s” already. To make them one, tick “Merge”.") % other.name)
                tags.merge_tag(user, tag_id, other.pk)
                message = _("The two tags are now one.")
            elif data["merge"]:
                raise Refused(_("No other tag has that name. Type the name of the one to merge this into."))
            else:
                tags.rename_tag(user, tag_id, name)
                tags.set_tag_public(user, tag_id, data["public"])
                message = _("Saved.")
        return done(request, message, back)

    form_class = form_of(
        name=line(_("Name"), limit=tags.TAG_LIMIT),
        public=tick(_("Show it on public pages")),
        merge=tick(
            _("Merge it into the tag whose name I typed"),
            _("Whoever has this tag gets that one, public or private as it is. This cannot be undone."),
        ),
        delete=tick(_("Delete this tag"), _("It is taken off everyone who has it. This cannot be undone.")),
    )
    counts = [about_count(each.objects.filter(tag=tag)) or "0" for each in (TaggedVictim, TaggedEvent)]
    explanation = _("People who have this tag: %(people)s. Events: %(events)s.") % {
        "people": counts[0],
        "events": counts[1],
    }
    form = bound(request, form_class, initial={"name": tag.name, "public": tag.public})
    return form_screen(request, form, save, {"title": tag.name, "explanation": explanation, "back": back})

"""What a confirmed relative can do with their private link. Opening a page never changes anything."""

from typing import Any

from django import forms
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _

from archive.curation.families.visitors import Family, LetterKind, Said
from archive.public import read
from archive.values.types.dates import Date
from archive.values.types.names import NAME_LIMIT
from archive.values.wishes import YES_OR_NO, Matter
from memorial.pages.people.lives import name_or_absence
from memorial.pages.people.person import person_context
from memorial.pages.responses import PublicRequest, page

from .letters import WordsForm, text_input
from .private import VisitorsForm, private, saved


def _standing(said: Said | None) -> str:
    states = {
        "waiting": _("A moderator will look at this soon."),
        "declined": _("The moderators were not able to do this."),
    }
    return states.get(said.state, "") if said else ""


class WishesForm(VisitorsForm):
    def __init__(self, *arguments: Any, said: dict[Matter, Said]) -> None:
        super().__init__(*arguments)
        about_name = _standing(said.get(Matter.NAME)) or _("Only if you would like another name, or another spelling.")
        self.fields[Matter.NAME] = text_input(Matter.NAME.label, about_name, limit=NAME_LIMIT)
        for matter in YES_OR_NO:
            if matter is not Matter.PAGE:
                self.fields[matter] = forms.ChoiceField(
                    label=matter.label,
                    help_text=_standing(said.get(matter)),
                    choices=[("yes", _("Yes")), ("no", _("No"))],
                    widget=forms.RadioSelect,
                    required=False,
                )
        # A wish that was declined is not filled in, or every later save would ask for it again.
        standing = {matter: each for matter, each in said.items() if each.state != "declined"}
        self.initial = {matter: each.name or ("yes" if each.show else "no") for matter, each in standing.items()}

    def answers(self) -> dict[Matter, bool]:
        return {each: self.cleaned_data[each] == "yes" for each in YES_OR_NO if self.cleaned_data.get(each)}


def _frame(family: Family) -> dict[str, Any]:
    built = family.page()
    return {"token": family.token, "name": built and name_or_absence(built[0])}


@private(secret=True)
def home(request: PublicRequest, token: str) -> HttpResponse:
    family = Family(token)
    said, asked = family.wishes(), request.POST.get("page")
    # One button sends this, and must work whatever else is wrong. The link is proof enough of who pressed it.
    if asked in ("yes", "no"):
        family.wish({Matter.PAGE: asked == "yes"})
        return HttpResponseRedirect(request.path, status=303)
    form = WishesForm(*([request.POST] if request.method == "POST" else []), said=said)

    def save() -> HttpResponse:
        family.wish(form.answers(), form.cleaned_data[Matter.NAME])
        return HttpResponseRedirect(f"{request.path}?saved", status=303)

    if not isinstance(status := saved(form, save), int):
        return status
    context = {
        "form": form,
        "saved": "saved" in request.GET,
        "is_public": family.is_public(),
        "taken_down": family.has_taken_down(),
        "page_wish": _standing(said.get(Matter.PAGE)),
        "page_waits": Matter.PAGE in said and said[Matter.PAGE].state == "waiting",
        "until": Date.parse(family.expires_on().isoformat()).words(),
    }
    return page(request.site, "family/home", _frame(family) | context, status)


@private(secret=True)
def preview(request: PublicRequest, token: str) -> HttpResponse:
    if not (built := Family(token).page()):
        raise read.NotPublic
    context = person_context(*built, lambda _person, image, width: reverse("family_image", args=[token, image, width]))
    return page(request.site, "person", {**context, "family_link": reverse("family", args=[token]), "noindex": True})


@private(secret=True)
def image(request: PublicRequest, token: str, image_id: str, width: int) -> HttpResponse:
    return HttpResponse(Family(token).image(image_id, width), content_type="image/jpeg")


@private(secret=True)
def offer(request: PublicRequest, token: str) -> HttpResponse:
    family = Family(token)
    frame = _frame(family)
    form = WordsForm(request.POST, request.FILES) if request.method == "POST" else WordsForm()

    def save() -> HttpResponse:
        family.offer(form.post(kind=LetterKind.MEMORY), form.receipt())
        return HttpResponseRedirect(reverse("receipt", args=[form.receipt()]), status=303)

    if not isinstance(status := saved(form, save), int):
        return status
    return page(request.site, "family/offer", {**frame, "form": form}, status)

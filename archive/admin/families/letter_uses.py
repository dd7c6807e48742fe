"""Turn a letter into a source and claims, a tribute or a portrait, in one form and one save."""

import io
from contextlib import suppress
from functools import cache
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.claims.entry import person_screen, saved_words
from archive.admin.claims.forms import PersonForm
from archive.admin.claims.value_inputs import form_field
from archive.admin.media.forms import CaptionForm, inline
from archive.admin.shared.inputs import form_of, line, paragraph, tick
from archive.admin.shared.records import Record
from archive.admin.views import DeskRequest, address, admin_view, bound, done, form_screen
from archive.curation.claims import reviews
from archive.curation.claims.proposals import Says
from archive.curation.families import letters
from archive.curation.media import portraits
from archive.curation.transactions import writing
from archive.models import Ability, Letter, LetterState, User
from archive.preservation.attachments import PICTURES
from archive.preservation.files.held_files import leaving_no_files
from archive.preservation.files.stored_files import read_stored
from archive.preservation.images.uploads import AS_GIVEN, Framing, Picture, read_picture
from archive.public.build.portraits import stage_of_life
from archive.public.build.record_data import load_people
from archive.public.build.wishes import refused_fields
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import Subject
from archive.values.types.base import LANGUAGE
from archive.values.types.texts import Paragraph

from .letters import letter_for


def _obstacle(letter: Letter, field: str = "") -> str:
    """Why the letter cannot be used, for this field or at all."""
    if letter.source and letter.source.retracted_at:
        return _("This letter was retracted as a source. To use it, open that source and let it stand again.")
    if not (field and letter.victim_id):
        return ""
    person = load_people([letter.victim_id])[0]
    if field in refused_fields(person):
        return _("The family has said no to this, so it would not be shown. Answer the sender instead.")
    if any(each.field.key == field and each.citation.source_id == letter.source_id for each in person.statements):
        return _("This letter has been used for that already. To change it, correct it on the person’s record.")
    return ""


def _use(user: User, letter: Letter, field: str = "", *, confidential: bool = False) -> str:
    """The letter's id as a source. Its sender is told that it was acted on. Call it in the write that uses it."""
    if obstacle := _obstacle(Letter.objects.get(id=letter.id), field):
        raise Refused(obstacle)
    letters.decide(user, letter.id, LetterState.ACTED_ON, letter.answer)
    return letters.as_source(user, letter.id, confidential=confidential).id


def _turned_back(request: DeskRequest, letter: Letter, field: str = "") -> HttpResponse | None:
    """Say so before anything is typed. A form that is sent all the same comes back with its words."""
    if request.method == "POST" or not (obstacle := _obstacle(letter, field)):
        return None
    messages.warning(request, obstacle)
    return HttpResponseRedirect(address("letter", letter.id))


class LetterFactsForm(PersonForm):
    how = forms.CharField(required=False, widget=forms.HiddenInput)  # type: ignore[assignment]
    confidential = tick(
        gettext_lazy("Keep the letter confidential"), gettext_lazy("The public then sees no date or quotation from it.")
    )

    def __init__(self, *arguments: Any, letter: Letter, **options: Any) -> None:
        self.letter = letter
        super().__init__(*arguments, **options)

    def clean_how(self) -> str:
        return ""

    def citation(self) -> Citation:
        data = self.cleaned_data
        source_id = _use(
            self.user, self.letter, "tribute" * ("tribute" in self.values), confidential=data["confidential"]
        )
        return Citation(source_id, quotation=data["quotation"], attributed_to=data["attributed_to"])


@admin_view(Ability.REVIEW)
def facts(request: DeskRequest, letter_id: int) -> HttpResponse:
    """About the person that the letter is about or, if there is none, a new one."""
    letter = letter_for(request, letter_id)
    initial = {"event": letter.event_id, "event_how": "picked" if letter.event_id and not letter.victim_id else ""}
    form = bound(
        request, LetterFactsForm, user=request.user, letter=letter, needs_name=not letter.victim_id, initial=initial
    )
    context = {"title": _("Add what the letter says"), "letter": letter, "back": address("letter", letter_id)}
    return _turned_back(request, letter) or person_screen(request, form, letter.victim_id, context)


def _about_someone(request: DeskRequest, letter_id: int) -> tuple[Letter, Record, dict[str, Any]]:
    """What the letter gives goes on the record that it was sent about, and so leaves with it if a merge is undone."""
    letter = letter_for(request, letter_id)
    if not letter.victim_id:
        raise Refused(_("This letter does not say whom it is about. Use “Add what it says”, which asks."))
    record = Record.person(letter.victim_id)
    return letter, record, {"record": record, "letter": letter, "back": address("letter", letter_id)}


@admin_view(Ability.REVIEW)
def tribute(request: DeskRequest, letter_id: int) -> HttpResponse:
    letter, record, context = _about_someone(request, letter_id)

    def save(form: forms.Form) -> HttpResponse:
        data = form.cleaned_data
        with writing(request.user, Ability.REVIEW):
            cited = Citation(_use(request.user, letter, "tribute"), attributed_to=data["speaker"])
            says = Says("tribute", Paragraph(data["words"], data["language"]), cited)
            result = reviews.propose_and_review(request.user, [(Subject.person(str(letter.victim_id)), says)])
        return done(request, saved_words(result), f"{record.url}#field-tribute")

    form_class = form_of(
        words=paragraph(
            _("The words to show"), _("Leave out what would hurt, but add nothing."), required=True, rows=6
        ),
        speaker=line(_("Whose words"), _("As the sender asked to be credited. The public reads it."), limit=300),
        language=form_field(LANGUAGE),
    )
    form = bound(request, form_class, initial={"words": letter.text, "speaker": letter.signature})
    context["title"] = _("Show it as words of remembrance")
    return _turned_back(request, letter, "tribute") or form_screen(request, form, save, context)


@admin_view(Ability.REVIEW)
def portrait(request: DeskRequest, letter_id: int) -> HttpResponse:
    letter, record, context = _about_someone(request, letter_id)

    def read(framing: Framing) -> Picture:
        if not letter.file:
            raise Refused(_("This letter has no attachment."))
        return read_picture(io.BytesIO(read_stored(letter.file)), framing)

    @cache
    def unframed() -> str:
        """Saving says what is wrong with a file that is no picture."""
        with suppress(Refused):
            return inline(read(AS_GIVEN)) if letter.file_type in PICTURES else ""
        return ""

    def save(form: CaptionForm) -> HttpResponse:
        context["picture"] = inline(picture := read(form.framing()))
        with leaving_no_files(picture), writing(request.user, Ability.REVIEW):
            cited = Citation(_use(request.user, letter, "portrait"))
            claim = portraits.add_portrait(request.user, str(letter.victim_id), picture, form.caption(), cited)
            result = reviews.review_own(request.user, [claim])
        return done(request, saved_words(result), f"{record.url}#field-portrait")

    form = bound(request, CaptionForm, stage=stage_of_life(record.data), initial={"credit": letter.signature})
    context |= {"title": _("Use it as a portrait"), "unframed": unframed}
    return _turned_back(request, letter, "portrait") or form_screen(
        request, form, save, context, "families/letters/portrait"
    )

"""The example's events: three tolls that do not conflict, an early report that was wrong, and details kept private."""

from archive.curation.claims.corrections import publish_correction
from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.reviews import propose_and_review, review_own
from archive.curation.events.records import add_event, choose_leading_toll, publish_events
from archive.curation.mentions.protected_names import protect_names
from archive.models import Claim, Event, User
from archive.values.facts import Citation
from archive.values.subjects import Subject
from archive.values.types.ages import Age
from archive.values.types.counts import GroupAge, Toll
from archive.values.types.dates import Period
from archive.values.types.events import EventLink
from archive.values.types.moments import Moment
from archive.values.types.texts import Paragraph
from archive.values.types.wordings import Where

from .sources import Sources

_AT_THE_SCHOOL = "people lost at the school"
_INJURED = "people injured, who survived"


def add_events(user: User, sources: Sources) -> tuple[str, str]:
    """Returns the ids of the fire, and of the death at the cottage earlier that day."""
    first, second = Citation(sources.first_report), Citation(sources.second_report)
    inquiry, year_on = Citation(sources.inquiry, "page 3"), Citation(sources.year_on)
    fire = Subject.event(add_event(user, "The fire at the harbour school").id)
    cottage = Subject.event(add_event(user, "The death at Netter’s Cottage").id)

    # The man who set the fire, and his brother, who was wrongly suspected.
    for event in (fire, cottage):
        protect_names(user, event.id, ["Corvin Marrowgate", "Edric Marrowgate"])

    early_ages = propose(user, [(fire, Says("ages", GroupAge(Age(5, 10), "The children"), first))])
    review_own(user, early_ages)
    early_toll = propose(user, [(fire, Says("toll", Toll(3, 3, _INJURED), first))])
    review_own(user, early_toll)
    twelve = Citation(
        sources.first_report,
        quotation="Thirteen are lost in all, counting Corvin Marrowgate and his mother.",
        inferred=True,
    )
    about_the_fire = [
        Says("date", Period.parse("1994-11-11"), inquiry),
        Says("place", Where("Port Averil"), inquiry),
        Says(
            "account",
            Paragraph(
                "The school was open late for a rehearsal of the winter concert when a fire was set in the boat store "
                "beneath the hall. Ten people died, and one was never found."
            ),
            inquiry,
        ),
        Says("account", Paragraph("The families were told before any name was given out."), second),
        Says("toll", Toll(11, 11, _AT_THE_SCHOOL), inquiry),
        Says("toll", Toll(11, 11, _AT_THE_SCHOOL), second),
        Says("toll", Toll(13, 13, "people, with a woman who died nearby and the man who set the fire"), first),
        Says("toll", Toll(12, 12, "people, with the woman who died nearby"), twelve),
        Says(
            "ages",
            GroupAge(Age(6, 7), "The children"),
            second,
            corrects=early_ages[0],
            reason="The first report was written before the names were released.",
        ),
        # The reports differ on how it was done. Both are kept, and neither is shown.
        Says("cause", Paragraph("Petrol was poured in the boat store."), first),
        Says("cause", Paragraph("Paraffin from the school’s own heaters was used."), second),
        Says("timeline", Moment("A vigil on the north quay", when="Friday evening"), first),
        Says("timeline", Moment("Flags lowered on every boat in the harbour", when="Saturday"), second),
        Says("timeline", Moment("Eleven rowan trees planted by the school", Period.parse("1995-11")), year_on),
        Says("support", Paragraph("The cottage hospital opened a room for anyone who needed to talk."), second),
        Says("related", EventLink(cottage.id), inquiry),
    ]
    # Nothing gives this one a date, and it is published without.
    about_the_cottage = [Says("place", Where("Port Averil"), first), Says("related", EventLink(fire.id), inquiry)]
    propose_and_review(
        user, [(fire, says) for says in about_the_fire] + [(cottage, says) for says in about_the_cottage]
    )
    choose_leading_toll(user, fire.id, _AT_THE_SCHOOL)
    publish_events(user, Event.objects.all())
    # Someone may have cited the first figure, so it stays at the figure's own address.
    two = Says("toll", Toll(2, 2, _INJURED), inquiry, corrects=early_toll[0], reason="One was counted twice.")
    propose_and_review(user, [(fire, two)])
    corrected = Claim.objects.filter(event=fire.id, field="toll").latest("id")
    publish_correction(user, corrected.id, "We first gave three. The inquiry found that one person was counted twice.")
    return fire.id, cottage.id

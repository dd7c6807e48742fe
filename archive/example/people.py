"""The example's people. Each shows one of the difficulties that a community's moderators meet."""

from archive.curation.claims.proposals import Says, add_people
from archive.curation.claims.reviews import accept, dispute, propose_and_review, reject
from archive.curation.claims.visibility import set_shown
from archive.curation.people.publication import publish
from archive.curation.people.relatives import relate
from archive.curation.people.safeguards import record_consent
from archive.curation.people.tags import set_tag_public, tag
from archive.models import Basis, Claim, Tag, User, Victim
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.types.ages import Age
from archive.values.types.choices import DIED, Outcome
from archive.values.types.dates import Date
from archive.values.types.events import EventLink
from archive.values.types.names import Name
from archive.values.types.relatives import Relative
from archive.values.types.texts import Line, Paragraph
from archive.values.types.wordings import Where

from .families import add_a_letter, add_a_relative
from .portrait import add_the_portrait
from .sources import Sources

_SAMIRS_STORY = {
    "en": "Samir kept the school warm and its clocks right. He mended the children’s bicycles at lunchtime, and would "
    "take nothing for it.",
    "es": "Samir mantenía la escuela caliente y sus relojes en hora. A mediodía arreglaba las bicicletas de los niños, "
    "y nunca aceptó nada a cambio.",
    "ar": "كان سمير يُبقي المدرسة دافئة وساعاتها مضبوطة. وكان يصلح دراجات الأطفال وقت الغداء، ولا يقبل مقابلًا.",
}


class _Town:
    """The example's people, and the shorthand for entering them."""

    def __init__(self, user: User, sources: Sources, fire: str) -> None:
        self.user, self.sources, self.fire = user, sources, fire
        self.report, self.family = Citation(sources.second_report), Citation(sources.family)
        self.inquiry = Citation(sources.inquiry, "page 14")

    def add(self, *claims: Says) -> str:
        return add_people(self.user, [claims])[0]

    def at_the_school(
        self, name: Name, age: Age, *more: Says, outcome: Outcome = DIED, named_in: Citation | None = None
    ) -> str:
        return self.add(
            Says("name", name, named_in or self.report),
            Says("age", age, self.report),
            Says("outcome", outcome, self.inquiry),
            Says("event", EventLink(self.fire), self.inquiry),
            *([Says("died", Date.parse("1994-11-11"), self.inquiry)] if outcome == DIED else []),
            *more,
        )

    def publish(self, basis: Basis, *ids: str) -> None:
        publish(self.user, Victim.objects.filter(id__in=ids), basis, accept_proposed=True)


def add_the_people(user: User, sources: Sources, events: tuple[str, str]) -> str:
    """Returns the id of the child who is to be withdrawn."""
    town = _Town(user, sources, events[0])
    withdrawn = _add_children(town, _add_adults(town))
    _add_survivors(town)
    _add_the_mother(town, events[1])
    return withdrawn


def _add_adults(town: _Town) -> str:
    """Returns the id of the caretaker, whose stepdaughter died with him."""
    ines = town.at_the_school(
        Name("Ines Valderrey", sort_form="Valderrey, Ines", pronunciation="ee-NESS val-deh-RAY"),
        Age(33),
        Says("born", Date.parse("1961-03"), town.family),
        Says("born", Date.parse("1961"), town.inquiry),
        Says("born.place", Where("Port Averil"), town.family),
        Says("occupation", Line("Teacher"), town.family),
        Says("occupation", Line("Teacher"), town.report),
        Says("story", Paragraph("Ines taught the youngest class at the harbour school for nine years."), town.inquiry),
        Says(
            "story",
            Paragraph(
                "She grew sweet peas along the playground fence, and knew which child would want which colour.",
                runs_on=True,
            ),
            town.family,
        ),
        Says(
            "tribute",
            Paragraph("She sang flat, and so cheerfully that nobody ever told her."),
            Citation(town.sources.family, attributed_to="Her father"),
        ),
        Says(
            "cause", Paragraph("She went back into the hall for the last of her class."), Citation(town.sources.witness)
        ),
    )
    add_the_portrait(town.user, ines, town.family)
    set_shown(town.user, Claim.objects.filter(victim=ines, field="cause"), True)
    samir = town.at_the_school(
        Name("Samir Darwazi", sort_form="Darwazi, Samir"),
        Age(41),
        Says("name", Name("سمير دروزي", language="ar"), town.family),
        Says("occupation", Line("Caretaker"), town.report),
        Says("home", Where("Quay Street, Port Averil"), town.family),
        *(Says("story", Paragraph(text, language), town.family) for language, text in _SAMIRS_STORY.items()),
        # Nobody can say which is right, so both are shown.
        Says("born", Date.parse("1953-02"), town.family),
        Says("born", Date.parse("1953-08"), town.inquiry),
    )
    dispute(town.user, Claim.objects.filter(victim=samir, field="born"), "The family and the inquiry differ.")
    town.publish(Basis.FAMILY_AGREED, ines, samir)
    add_a_letter(ines)
    # Known by one name, and never found: the page gives no date of death.
    pell = town.at_the_school(
        Name("Pell"),
        Age(70, approximate=True),
        Says("disappeared", Date.parse("1994-11-11"), town.inquiry),
        outcome=Outcome("missing"),
    )
    town.publish(Basis.NO_FAMILY_FOUND, pell)
    return samir


def _add_children(town: _Town, caretaker: str) -> str:
    second = town.sources.second_report
    # The report gives only the father's surname.
    beside_a_parent = Citation(second, quotation="Piet Corrowin, whose daughter Maud was seven", inferred=True)
    birthday = Citation(second, quotation="had turned seven on Tuesday")
    children = [
        town.at_the_school(Name("Maud Corrowin", sort_form="Corrowin, Maud"), Age(7), named_in=beside_a_parent),
        town.at_the_school(
            Name("Józefa Kalinar", sort_form="Kalinar, Józefa", pronunciation="yoo-ZEH-fah kah-LEE-nar"),
            Age(7),
            Says("name", Name("Józia", kind="nickname"), town.family),
            Says("note", Paragraph("The cutting has no date, so no birthday is worked out from it."), birthday),
        ),
        town.at_the_school(Name("Wen Bailu"), Age(6), Says("name", Name("温白露", language="zh-Hans"), town.family)),
        town.at_the_school(
            Name("Anton Yarrowby", sort_form="Yarrowby, Anton"),
            Age(6),
            Says(
                "note",
                Paragraph("The report calls him “missing” from the choir. He died; that is no claim."),
                town.report,
            ),
        ),
    ]
    withdrawn = town.at_the_school(Name("Liesl Thornaby", sort_form="Thornaby, Liesl"), Age(6))
    town.publish(Basis.KIN_TOLD, *children, withdrawn)
    relate(town.user, caretaker, Relative(children[1], "child"), town.family)
    add_a_relative(town.user, children[2])
    tag(town.user, About.PERSON, children, "Pupils")
    set_tag_public(town.user, Tag.objects.get(name="Pupils").id, True)
    # The report opens with first names alone. This may be Anton Yarrowby again, and a person must decide.
    opening = Citation(second, quotation="They were Anton and Tove.")
    for name in ("Anton", "Tove"):
        town.add(
            Says("name", Name(name, kind="as-printed"), opening),
            Says("outcome", DIED, town.report),
            Says("event", EventLink(town.fire), town.report),
        )
    return withdrawn


def _add_survivors(town: _Town) -> None:
    """The living are counted, and named only with consent. The gate holds the second."""
    injured = Outcome("injured")
    oriel = town.at_the_school(Name("Oriel Fenhallow", sort_form="Fenhallow, Oriel"), Age(52), outcome=injured)
    other = town.at_the_school(Name("Tomas Aldequist", sort_form="Aldequist, Tomas"), Age(38), outcome=injured)
    record_consent(town.user, oriel, True, "She wrote to ask to be named beside her colleagues.")
    town.publish(Basis.FAMILY_REQUEST, oriel, other)


def _add_the_mother(town: _Town, cottage: str) -> None:
    """The mother of the man who set the fire needs a basis of her own, and a reprint is no second source."""
    first = Citation(town.sources.first_report)
    mother = town.add(
        Says("name", Name("Hedda Marrowgate", sort_form="Marrowgate, Hedda"), town.inquiry),
        Says("outcome", DIED, town.inquiry),
        Says("event", EventLink(cottage), first),
        Says("occupation", Line("Teacher at the school"), Citation(first.source_id, attributed_to="“several papers”")),
        Says("occupation", Line("Teacher at the school"), Citation(town.sources.reprint)),
    )
    claims = Claim.objects.filter(victim=mother)
    reject(town.user, claims.filter(field="occupation"), "The inquiry found that she never worked there.")
    accept(town.user, claims)
    propose_and_review(town.user, [(Subject.person(mother), Says("occupation", Line("Net mender"), town.inquiry))])
    town.publish(Basis.FAMILY_AGREED, mother)

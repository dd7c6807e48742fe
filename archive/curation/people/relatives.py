"""Record that two people in the archive are family."""

from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says
from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import propose_and_review
from archive.curation.transactions import writing
from archive.models import Ability, User
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import Subject
from archive.values.types.relatives import Relative


def relate(user: User, person_id: str, relative: Relative, citation: Citation) -> Reviewed:
    """Each of the two gets a claim of their own, so either page can keep it private."""
    if relative.person_id == person_id:
        raise Refused(_("Choose someone else: a person is not their own relative."))
    ties = {person_id: relative, relative.person_id: relative.seen_by_them(person_id)}
    with writing(user, Ability.PROPOSE):
        return propose_and_review(
            user, [(Subject.person(id_), Says("relative", tie, citation)) for id_, tie in ties.items()]
        )

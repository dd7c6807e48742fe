"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import corrections, entry, reviews

urlpatterns = [
    path("accept/<str:kind>/<str:record_id>/", reviews.accept_all, name="accept_all"),
    path("add/<str:kind>/<str:record_id>/<str:key>/", entry.add_fact, name="fact_add"),
    path("corrections/<int:correction_id>/remove/", corrections.remove, name="correction_remove"),
    path("events/add/", entry.add_an_event, name="event_add"),
    path("facts/<int:claim_id>/accept/", reviews.accept, name="claim_accept"),
    path("facts/<int:claim_id>/announce/", corrections.announce, name="claim_announce"),
    path("facts/<int:claim_id>/correct/", entry.correct, name="claim_correct"),
    path("facts/<int:claim_id>/dispute/", reviews.dispute, name="claim_dispute"),
    path("facts/<int:claim_id>/hide/", reviews.hide, name="claim_hide"),
    path("facts/<int:claim_id>/prefer/", reviews.prefer, name="claim_prefer"),
    path("facts/<int:claim_id>/quotation/", reviews.quotation, name="claim_quotation"),
    path("facts/<int:claim_id>/reject/", reviews.reject, name="claim_reject"),
    path("facts/<int:claim_id>/reopen/", reviews.reopen, name="claim_reopen"),
    path("facts/<int:claim_id>/show/", reviews.show, name="claim_show"),
    path("facts/<int:claim_id>/up/", reviews.move_up, name="claim_up"),
    path("people/add/", entry.add_person, name="person_add"),
    path("people/<str:person_id>/more/", entry.add_to_person, name="person_more"),
    path("understand/", entry.understand, name="understand"),
]

"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import anniversaries, contacts, letter_ties, letter_uses, letters, wishes

urlpatterns = [
    path("anniversaries/", anniversaries.anniversaries, name="anniversaries"),
    path("letters/", letters.queue, name="letters"),
    path("letters/close/<str:kind>/<str:record_id>/", letters.close, name="letters_close"),
    path("letters/defences/", letters.defences, name="letters_defences"),
    path("letters/dismiss/", letters.dismiss, name="letters_dismiss"),
    path("letters/<int:letter_id>/", letters.letter, name="letter"),
    path("letters/<int:letter_id>/about/", letter_ties.tie, name="letter_tie"),
    path("letters/<int:letter_id>/attachment/", letters.attachment, name="letter_file"),
    path("letters/<int:letter_id>/facts/", letter_uses.facts, name="letter_facts"),
    path("letters/<int:letter_id>/hide/", letters.hide_while_checking, name="letter_hide"),
    path("letters/<int:letter_id>/portrait/", letter_uses.portrait, name="letter_portrait"),
    path("letters/<int:letter_id>/tribute/", letter_uses.tribute, name="letter_tribute"),
    path("people/<str:person_id>/family/", contacts.family, name="family"),
    path("people/<str:person_id>/family/add/", contacts.add, name="contact_add"),
    path("relatives/<int:contact_id>/", contacts.change, name="contact_change"),
    path("relatives/<int:contact_id>/confirm/", contacts.confirm, name="contact_confirm"),
    path("relatives/<int:contact_id>/link/", contacts.link, name="contact_link"),
    path("relatives/<int:contact_id>/reject/", contacts.reject, name="contact_reject"),
    path("relatives/<int:contact_id>/renew/", contacts.renew, name="contact_renew"),
    path("relatives/<int:contact_id>/revoke/", contacts.revoke, name="contact_revoke"),
    path("relatives/<int:contact_id>/wishes/", contacts.wishes, name="contact_wishes"),
    path("wishes/<int:wish_id>/", wishes.wish, name="wish"),
]

"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import bulk, cohorts, notes, relatives, table, views

urlpatterns = [
    path("bulk/", bulk.prepare, name="bulk_prepare"),
    path("bulk/<int:review_id>/", bulk.bulk, name="bulk"),
    path("incidents/<str:cohort_id>/title/", cohorts.give_title, name="incident_title"),
    path("together/<str:kind>/<str:cohort_id>/", cohorts.cohort, name="cohort"),
    path("people/<str:person_id>/household/add/", cohorts.add, {"kind": "household"}, name="household_add"),
    path("people/<str:person_id>/incident/add/", cohorts.add, {"kind": "incident"}, name="incident_add"),
    path("people/<str:person_id>/relatives/<str:other_id>/follows/", relatives.follows, name="relative_follows"),
    path("holds/<int:hold_id>/lift/", views.lift_hold, name="hold_lift"),
    path("note/<str:kind>/<str:record_id>/", notes.note, name="note"),
    path("people/", table.people, name="people"),
    path("people/spreadsheet/", table.spreadsheet, name="people_spreadsheet"),
    path("people/<str:person_id>/", views.person, name="person"),
    path("people/<str:person_id>/consent/", views.consent, name="person_consent"),
    path("people/<str:person_id>/hold/", views.hold, name="person_hold"),
    path("people/<str:person_id>/lookalike/", views.lookalike, name="person_lookalike"),
    path("people/<str:person_id>/publish/", views.publish, name="person_publish"),
    path("people/<str:person_id>/reinstate/", views.reinstate, name="person_reinstate"),
    path("people/<str:person_id>/relatives/add/", relatives.add, name="relative_add"),
    path("people/<str:person_id>/withdraw/", views.withdraw, name="person_withdraw"),
    path("tag/<str:kind>/<str:record_id>/", notes.tag, name="tag"),
    path("views/save/", table.save_view, name="view_save"),
    path("views/<int:view_id>/delete/", table.delete_view, name="view_delete"),
]

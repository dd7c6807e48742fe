"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import protected_names, views

urlpatterns = [
    path("events/<str:event_id>/attribution/", protected_names.attribution, name="event_attribution"),
    path("events/<str:event_id>/protect/", protected_names.protect, name="event_protect"),
    path("mentions/", views.queue, name="mentions"),
    path("mentions/erased/", views.after_erasures, name="erasure_doubts"),
    path("mentions/<str:mention_id>/", views.question, name="mention"),
    path("protected/<int:name_id>/agree/", protected_names.agree, name="protection_agree"),
    path("protected/<int:name_id>/end/", protected_names.end, name="protection_end"),
]

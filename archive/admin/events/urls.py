"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("events/", views.events, name="events"),
    path("events/<str:event_id>/", views.event, name="event"),
    path("events/<str:event_id>/edit/", views.edit, name="event_edit"),
    path("events/<str:event_id>/publish/", views.publish, name="event_publish"),
    path("events/<str:event_id>/toll/", views.leading_toll, name="event_toll"),
    path("events/<str:event_id>/withdraw/", views.withdraw, name="event_withdraw"),
]

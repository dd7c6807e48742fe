"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("questions/", views.questions, name="questions"),
    path("questions/<int:question_id>/", views.question, name="question"),
    path("questions/ask/<str:kind>/<str:record_id>/", views.ask, name="question_ask"),
]

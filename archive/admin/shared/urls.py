"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import pickers

urlpatterns = [
    path("pick/<str:kind>/", pickers.pick, name="pick"),
]

"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import portraits

urlpatterns = [
    path("facts/<int:claim_id>/caption/", portraits.correct, name="portrait_correct"),
    path("people/<str:person_id>/portrait/", portraits.add, name="portrait_add"),
    path("portraits/<str:image_id>/consent/", portraits.consent, name="portrait_consent"),
    path("portraits/<str:image_id>/original/", portraits.original, name="portrait_original"),
    path("portraits/<str:image_id>/<int:width>.jpg", portraits.image, name="portrait_image"),
]

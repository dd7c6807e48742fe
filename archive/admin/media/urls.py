"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import excerpts, files, portraits, transcripts

urlpatterns = [
    path("excerpts/<str:excerpt_id>/take-down/", excerpts.end, name="excerpt_end"),
    path("files/<int:file_id>/aside/", files.set_aside, name="file_set_aside"),
    path("files/<int:file_id>/back/", files.bring_back, name="file_bring_back"),
    path("files/<int:file_id>/clear/", excerpts.clear, name="excerpt_clear"),
    path("files/<int:file_id>/original/", files.original, name="file_original"),
    path("files/<int:file_id>/pages/<int:number>.jpg", files.page, name="file_page"),
    path("files/<int:file_id>/play/", files.play, name="file_play"),
    path("files/<int:file_id>/prepare/", files.prepare, name="file_prepare"),
    path("sources/<str:source_id>/transcript/", transcripts.edit, name="source_transcript"),
    path("facts/<int:claim_id>/caption/", portraits.correct, name="portrait_correct"),
    path("people/<str:person_id>/portrait/", portraits.add, name="portrait_add"),
    path("portraits/<str:image_id>/consent/", portraits.consent, name="portrait_consent"),
    path("portraits/<str:image_id>/original/", portraits.original, name="portrait_original"),
    path("portraits/<str:image_id>/<int:width>.jpg", portraits.image, name="portrait_image"),
]

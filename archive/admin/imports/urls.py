"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import results, uploads

urlpatterns = [
    path("imports/", results.imports, name="imports"),
    path("imports/add/", uploads.add, name="import_add"),
    path("imports/uploads/<int:upload_id>/", uploads.preview, name="import_preview"),
    path("imports/uploads/<int:upload_id>/discard/", uploads.discard, name="import_discard"),
    path("imports/uploads/<int:upload_id>/problems/", uploads.problems, name="import_preview_problems"),
    path("imports/<int:number>/", results.result, name="import"),
    path("imports/<int:number>/again/", results.again, name="import_again"),
    path("imports/<int:number>/file/", results.file, name="import_file"),
    path("imports/<int:number>/mapping/", results.mapping, name="import_mapping"),
    path("imports/<int:number>/problems/", results.problems, name="import_problems"),
    path("imports/<int:number>/resume/", results.resume, name="import_resume"),
    path("imports/<int:number>/undo/", results.undo, name="import_undo"),
]

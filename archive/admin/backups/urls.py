"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("keeping/", views.keeping, name="keeping"),
    path("keeping/backup/", views.backup, name="backup"),
    path("keeping/copies/", views.capture_all, name="capture_all"),
    path("keeping/copy-alarm/", views.copy_alarm, name="copy_alarm"),
    path("keeping/key/", views.keep_key, name="backup_key"),
    path("keeping/log/", views.take_down_log, name="take_down_log"),
    path("keeping/old-copy/", views.old_copy, name="old_copy"),
    path("keeping/open/", views.open_archive, name="open_archive"),
    path("keeping/verify/", views.check, name="verify"),
]

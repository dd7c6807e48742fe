"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import views

urlpatterns = [
    path("pages/", views.pages, name="pages"),
    path("pages/add/<slug:kind>/", views.write, name="page_add"),
    path("pages/menu/", views.menu, name="page_menu"),
    path("pages/pictures/<str:picture_id>/<int:width>.jpg", views.picture, name="page_picture"),
    path("pages/versions/<int:version_id>/publish/", views.publish, name="page_publish"),
    path("pages/versions/<int:version_id>/reject/", views.reject, name="page_reject"),
    path("pages/<str:page_id>/", views.page, name="page"),
    path("pages/<str:page_id>/write/", views.write, name="page_write"),
    path("pages/<str:page_id>/withdraw/", views.withdraw, name="page_withdraw"),
]

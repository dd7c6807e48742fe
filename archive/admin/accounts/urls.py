"""The addresses of these screens, under /admin/."""

from django.urls import path

from . import languages, sign_in, two_factor, views

urlpatterns = [
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/invite/", views.invite, name="account_invite"),
    path("accounts/links/<int:link_id>/cancel/", views.cancel_link, name="account_link_cancel"),
    path("accounts/two-factor/", views.require_two_factor, name="accounts_two_factor"),
    path("accounts/<int:account_id>/", views.change_access, name="account"),
    path("accounts/<int:account_id>/deactivate/", views.deactivate, name="account_deactivate"),
    path("accounts/<int:account_id>/link/", views.make_sign_in_link, name="account_link"),
    path("accounts/<int:account_id>/reactivate/", views.reactivate, name="account_reactivate"),
    path("language/", languages.choose, name="language"),
    path("link/<str:token>/", sign_in.follow_link, name="link"),
    path("login/", sign_in.sign_in, name="login"),
    path("login/code/", sign_in.give_code, name="login_code"),
    path("logout/", sign_in.sign_out, name="logout"),
    path("password/", sign_in.change_password, name="password_change"),
    path("setup/<str:token>/", sign_in.first_administrator, name="setup"),
    path("two-factor/", two_factor.overview, name="two_factor"),
    path("two-factor/codes/", two_factor.renew_codes, name="two_factor_codes"),
    path("two-factor/off/", two_factor.turn_off, name="two_factor_off"),
    path("two-factor/set-up/", two_factor.set_up, name="two_factor_setup"),
]

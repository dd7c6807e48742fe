"""Django's sessions, saved urgently: signing in, a take-down and the screen after it each end by saving one."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db

from archive.db.write_lock import urgently


# Django finds it by this name, and signs what it stores with the name too.
class SessionStore(db.SessionStore):
    def save(self, must_create: bool = False) -> None:
        with urgently(from_anyone=must_create or SESSION_KEY not in self):
            super().save(must_create)

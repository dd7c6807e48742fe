"""The languages that the desk speaks."""

# Each in its own words. English, which the code is written in, comes first.
DESK_LANGUAGE_NAMES = {"en": "English", "es": "Español", "ar": "العربية"}
DESK_LANGUAGES = tuple(DESK_LANGUAGE_NAMES)

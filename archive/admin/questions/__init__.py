"""Open questions: what moderators have yet to find out."""

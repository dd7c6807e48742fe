"""The record: what is known, who says so, and the door to what is shown."""

"""The static copy: the public site as plain files, made through its own views."""

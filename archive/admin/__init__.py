"""The moderators' desk: views that call `archive.curation`, in a package for each subject."""

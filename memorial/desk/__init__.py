"""The desk's screens that show or copy the public site, which `archive` cannot import."""

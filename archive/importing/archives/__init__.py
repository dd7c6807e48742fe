"""Read another archive's working export, as an import like any other."""

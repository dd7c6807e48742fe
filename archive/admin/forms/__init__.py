"""The desk's forms. They read what people type; `archive.curation` decides what may be done with it."""

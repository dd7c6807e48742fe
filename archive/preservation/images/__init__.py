"""Turn an uploaded picture into the sizes that may be shown."""

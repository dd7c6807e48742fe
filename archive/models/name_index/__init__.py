"""The indexes by which the public site and the desk find a person by name."""

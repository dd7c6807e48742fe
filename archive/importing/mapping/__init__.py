"""Which column holds what: as the user says, or as its header and values suggest."""

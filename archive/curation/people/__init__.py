"""People: the gate, publishing and withdrawing, their relatives and their tags."""

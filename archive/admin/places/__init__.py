"""Places at the desk: their records, the wordings that are linked to them, and settling both by groups."""

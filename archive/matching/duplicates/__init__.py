"""Find and weigh the pairs of records that may be of one person."""

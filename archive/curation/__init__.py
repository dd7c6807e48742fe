"""What people do to the record. Every write takes the acting user, checks permission and enters the history."""

"""The log of take-downs as it is stored outside the database."""

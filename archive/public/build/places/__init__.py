"""Build the public records of places, and tie facts to the places that their wordings mean."""

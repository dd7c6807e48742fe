"""Read names as lists write them, and put them in order."""

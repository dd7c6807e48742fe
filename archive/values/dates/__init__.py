"""Read dates and ages as people write them."""

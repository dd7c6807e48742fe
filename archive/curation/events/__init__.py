"""Events: adding, editing, publishing and withdrawing them."""

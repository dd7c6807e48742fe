"""What the screens of several subjects are made from."""

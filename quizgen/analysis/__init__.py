"""What the marks say about a class. Nothing here changes a mark."""

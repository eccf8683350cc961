"""Drawing variants, and dealing them to a class."""

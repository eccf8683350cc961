"""Problem templates and assignments: loading, validating and evaluating them."""

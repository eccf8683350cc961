"""The manifest: all that was issued, and the only thing that the generator and the grader share."""

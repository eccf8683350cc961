"""Marking typed answers against a manifest. Imports neither the generator nor the renderer."""

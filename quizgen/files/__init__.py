"""Users' files: reading tables, rosters and submissions, and writing results safely."""

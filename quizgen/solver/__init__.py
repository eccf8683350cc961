"""`quizgen solve`: an instructor's own table, worked round by round."""

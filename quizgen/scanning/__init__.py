"""From an image of an answer sheet to readings and crops. Nothing here is ever given a key."""

"""The colours, characters and reactions. Messages carry their numbers."""

COLOURS = (
    *("red", "blue", "green", "orange", "purple", "teal"),
    *("pink", "gold", "indigo", "lime", "brown", "slate"),
)
CHARACTERS = (
    *("cat", "frog", "rabbit", "bear", "fox", "owl"),
    *("robot", "pig", "chick", "mouse", "alien", "dragon"),
)
REACTIONS = ("Hooray!", "Ha ha!", "Oh no!", "Go on!")

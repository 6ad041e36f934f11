"""The colours, characters, teams and reactions. Messages carry their numbers."""

COLOURS = (
    *("red", "blue", "green", "orange", "purple", "teal"),
    *("pink", "gold", "indigo", "lime", "brown", "slate"),
)
CHARACTERS = (
    *("cat", "frog", "rabbit", "bear", "fox", "owl"),
    *("robot", "pig", "chick", "mouse", "alien", "dragon"),
)
# A team is known by a shape, so that it is plain with no colour.
TEAMS = ("Circles", "Squares", "Triangles", "Hearts")
TEAM_MARKS = "●■▲♥"
REACTIONS = ("Hooray!", "Ha ha!", "Oh no!", "Go on!")

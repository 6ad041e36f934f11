"""The mazes that can be named without a file."""

BUILT_IN = {
    "classic": b"""\
###########
#@# # # #!#
# #   # # #
# # # # # #
# # # # # #
#   # # # #
# # # # # #
# # # # # #
# ##  ### #
# ##      #
###########
"""
}

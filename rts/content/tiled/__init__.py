"""Maps from the Tiled editor.

`reading` turns the files into layers and objects. From those, `ground` finds what blocks and how high it is, `layout`
finds the places, starts, fields and units, and `drawing` makes the picture.
"""

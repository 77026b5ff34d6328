"""One rule for naming a typing key on any keyboard layout. Importing this needs no display.

A key has the name of the Latin letter or the sign that is printed on it. One with neither has the name of the key in
its position on a US keyboard. The top row goes by position, so that its digits never need shift.
"""

_SIGNS = {
    ".": "PERIOD", "+": "EQUAL", "=": "EQUAL", "-": "MINUS", ",": "COMMA", "`": "GRAVE", "/": "SLASH",
    "\\": "BACKSLASH", ";": "SEMICOLON", "'": "APOSTROPHE", "[": "BRACKETLEFT", "]": "BRACKETRIGHT",
}  # fmt: skip
"""Those that have a usual action come first, because a key with two signs is named for the earlier one."""


def _positions(rows: dict[int, str]) -> dict[int, str]:
    """From runs of US keys, each by the code of its first key, to a name for each code."""
    return {
        code: _SIGNS.get(character, character)
        for first, row in rows.items()
        for code, character in enumerate(row, first)
    }


PC_POSITIONS = _positions({2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'`", 43: "\\ZXCVBNM,./"})
"""By scan code."""
MAC_POSITIONS = _positions({0: "ASDFHGZXCV`BQWERYT123465=97-80]OU[IP", 37: "LJ'K;\\,/NM.", 50: "`"})
"""By virtual key code. The key to the left of 1 is 10 on European keyboards, and 50 on American ones."""


def key_name(position: str, characters: str) -> str:
    """`position` is from one of the tables above. `characters` are what the key types, first without shift."""
    for character in characters:
        if character.isascii() and character.isalpha():
            return character.upper()
    if characters[:1].isascii() and characters[:1].isdigit():
        return characters[0]
    if position.isdigit() or position == "GRAVE":
        return position
    return next((name for sign, name in _SIGNS.items() if sign in characters), position)

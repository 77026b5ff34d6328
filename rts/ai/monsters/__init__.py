"""Monsters: states, rules, skill choice and group tactics.

`compiler` turns those keys of a brain into ordinary behaviours of falling rank: transitions, the skills that rules have
called for, rules, the group, and then the rest. The ordinary scheduler chooses among them.
"""

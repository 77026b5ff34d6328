"""Monsters: states, rules, skill choice and group tactics.

`plan` turns those keys of a brain into ordinary behaviours of falling rank: transitions, the skills that rules have
called for, rules, the group, and then the rest. The scheduler that every mind has chooses among them.
"""

"""Abilities, buffs, displacement and heroes, which share one vocabulary of effects with weapons.

None of it runs until `world.uses_abilities` is set, by the first unit, buff or shove that needs it.
"""

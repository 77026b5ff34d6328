"""Waves as data: their keys, who comes with each, the script that lets them out, and the director."""

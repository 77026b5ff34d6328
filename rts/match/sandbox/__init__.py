"""The sandbox's tools, with no window.

Units change by commands, which are recorded. Everything else is an override of the scene's file, applied by a reload.
So it passes the loader's checks, outlasts an edit to the file, and is all that `writing` has to add to that.
"""

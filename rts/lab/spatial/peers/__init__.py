"""Outside indexes, each called in its fastest way. One has only the queries that its library offers.

A method may return `Later`: the library's work is done, and converting its answer to our format is not timed.
"""

"""Running many matches: each in a child process that is watched, here or on a cluster, with every result kept."""

"""What knows no game: storage, the compiling of kernels, and path finding."""

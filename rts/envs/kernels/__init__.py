"""The environments' kernels. They are compiled only in a program that imports them."""

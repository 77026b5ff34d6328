"""Sound, all of it synthesised: what is heard and how loud, the waves, and the device that plays them."""

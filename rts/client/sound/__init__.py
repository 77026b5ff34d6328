"""Sound, all of it synthesised: what is heard and how loud, the waveforms, and the device that plays them."""

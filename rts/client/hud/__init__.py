"""The panels round the battlefield. Each is a function that paints the present state afresh every frame."""

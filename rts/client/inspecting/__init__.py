"""Why did it do that? The inspector's panel and its overlays. They read the match, and never write to it."""

"""Finding components, checking their settings and building them."""

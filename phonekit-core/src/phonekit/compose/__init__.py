"""Components made of components: a chain of feature steps, and a pipeline that classifies."""

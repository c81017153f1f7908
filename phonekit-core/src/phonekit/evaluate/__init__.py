"""Running a recipe: split, fit, predict, count and write the results."""

- recipe: graphical-characters
  corpus: arctic-bdl
  floors:
    best mask: {acceptance: 0.42}
    all six bands: {accuracy: 0.17}
- {recipe: graphical-characters/masks, corpus: arctic-bdl}
- {recipe: graphical-characters/limits, corpus: arctic-bdl}
- {recipe: graphical-characters/reconstruction, corpus: arctic-bdl}

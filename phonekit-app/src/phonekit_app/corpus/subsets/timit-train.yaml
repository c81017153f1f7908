# TIMIT's training set: 462 speakers, 3,696 sentences.
include: [train]
exclude: ["sa[12]"]

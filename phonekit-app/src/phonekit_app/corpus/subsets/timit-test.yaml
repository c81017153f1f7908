# TIMIT's complete test set: 168 speakers, 1,344 sentences.
include: [test]
exclude: ["sa[12]"]

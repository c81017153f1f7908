description: The shipped acoustic network as a classifier, for the corpus's own labels
name: network classifier
corpus: {exclude: ["sa[12]"], fold: timit-39}
features: [posteriorgram]
classifier: tied-posteriors

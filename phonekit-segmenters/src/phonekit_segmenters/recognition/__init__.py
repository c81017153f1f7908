"""Recognising continuous speech: the bigram, the search and its weights."""

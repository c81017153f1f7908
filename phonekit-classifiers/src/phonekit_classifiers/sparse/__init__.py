"""Sparse representation classification and its solvers."""

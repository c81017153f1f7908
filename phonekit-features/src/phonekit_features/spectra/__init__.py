"""Band energies of the short-time spectrum: one FFT, run by NumPy or compiled."""

"""What phoneticians measure: pitch, formants and intensity."""

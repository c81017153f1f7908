"""Phone symbols: their alphabets, and the traits of the sounds that they stand for."""

"""Parts whose answer is an expression, or working line by line.

Between its kinks (where the inside of an abs, a root or a log passes through zero) every formula here is
analytic, and two analytic functions that agree at an arbitrary point to enough digits agree throughout. So
`kinks` divides the domain into pieces, and `equivalence` settles each with as many digits as it takes.
"""

"""The model lab: fit and interpret models of any table, on a page or with `logtutor fit`."""

"""Calls to a platform. Import these on first use: they bring in the HTTP and LTI libraries."""

"""Building and auditing opening books."""

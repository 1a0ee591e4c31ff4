"""All that exists to open what earlier releases stored. Nothing here is used to write."""

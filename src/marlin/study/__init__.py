"""What the page asks for, as plain functions. The server and the static site call the same ones."""

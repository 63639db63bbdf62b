"""Serves Dots over SSH, and to browsers."""

import warnings

# asyncssh names deprecated algorithms as it loads, which would bury every message on standard error.
warnings.filterwarnings("ignore", module=r"asyncssh\.crypto\.")

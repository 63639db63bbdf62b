"""The screens, and the three kinds of page that they build on."""

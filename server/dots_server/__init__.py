"""Serves Dots over SSH."""

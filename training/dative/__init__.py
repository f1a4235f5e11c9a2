"""Rebuilding the learned method for datives."""

"""Processes, shards, clusters and cached stages."""

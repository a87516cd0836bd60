"""Short stories told with the public API. Every number in them is computed anew."""

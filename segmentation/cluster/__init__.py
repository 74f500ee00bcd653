"""Matrix to segments: k-means and the other methods."""

"""Customer segmentation that says whether the segments are real."""

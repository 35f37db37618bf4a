"""Models and paints the sample train and scenery."""

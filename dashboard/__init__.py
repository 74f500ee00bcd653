"""The Streamlit dashboard: widgets and layout over the `segmentation` library."""

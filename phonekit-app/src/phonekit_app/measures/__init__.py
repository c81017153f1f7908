"""What `phonekit measure` tabulates: intervals in their context, acoustics and speech rates."""

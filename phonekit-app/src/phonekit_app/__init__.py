"""What a person meets: file formats, corpora, the report and the commands."""

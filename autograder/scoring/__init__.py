"""Pure rules: the history, the stored marks, the settings and the time give each score."""

"""The Logtutor application: a folder for each feature, over one schema."""

"""Questions made from problems that are written with the authoring API."""

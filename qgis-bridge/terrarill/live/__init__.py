"""The live panel: a dock that drafts any tool on the map canvas as its sliders move."""

"""The environment variables by which `sumlens app`, or whoever hosts the app, configures its pages."""

CHECKPOINTS_VARIABLE = "SUMLENS_CHECKPOINTS"  # a folder of checkpoints to offer beside the shipped ones
SYSTEMS_VARIABLE = "SUMLENS_SYSTEMS"  # the hf: systems to offer, one a line
NO_LINKS_VARIABLE = "SUMLENS_NO_LINKS"  # any value turns links off

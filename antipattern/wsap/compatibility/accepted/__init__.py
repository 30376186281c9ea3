"""The breaks that a team intends, each with its reason, in a file that is reviewed with them."""

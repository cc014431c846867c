"""What stands around the answers: prose, and the networks and tables that they are about."""

"""The judges of the exercises, a module for each chapter. Reading them gives the answers away."""

"""The homework questions, a module for each chapter. Reading them gives the answers away."""

"""Checks: are the gradients right, and why does a network not learn?"""

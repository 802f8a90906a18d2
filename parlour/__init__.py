"""Parlour: which way of playing is better, by how much, and how sure are we?"""

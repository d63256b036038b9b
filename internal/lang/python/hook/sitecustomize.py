"""Starts the hook in a Python that finds this folder on PYTHONPATH. Python 2 must be able to run this file."""
import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
if sys.version_info >= (3, 8):
    __import__("_skill_verify").start()
sys.path[:] = [entry for entry in sys.path if entry != FOLDER]

# Give way to the sitecustomize that this one hides. If there is none, site expects the ImportError.
THIS = sys.modules.pop("sitecustomize")  # Python 2 empties a module that nothing holds
__import__("sitecustomize")

"""The Python API, which the command line calls too. Heavy modules are imported only when there is work."""

"""The example sheets, shipped as bnsym.examples."""

"""The scripts behind the figures that no sumlens command gives."""

"""The methods that KAOS was compared with, as gene rankings, and the simulation that compared them."""

"""What carries from one race to the next: points, awards and head starts."""

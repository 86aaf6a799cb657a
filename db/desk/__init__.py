"""What the staff pages read and change."""

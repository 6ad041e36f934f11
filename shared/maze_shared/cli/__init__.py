"""What the four commands share: options, signals and exit statuses."""

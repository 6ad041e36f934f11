"""The full-screen views. Only `stage` touches the terminal."""

import pytest

from maze_client.bot.loader import split_command


@pytest.mark.parametrize(
    ("line", "windows", "words"),
    [
        (
            r'"C:\My Bots\py.exe" bots\o\'neil#1.py',
            True,
            [r"C:\My Bots\py.exe", r"bots\o\'neil#1.py"],
        ),
        (r"python3 'my bot.py' a\ b", False, ["python3", "my bot.py", "a b"]),
    ],
)
def test_a_command_is_split_as_its_systems_shell_would(line, windows, words):
    assert split_command(line, windows=windows) == words

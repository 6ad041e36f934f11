from maze_shared.options import daily
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.replays.replay import course_id


def test_a_date_gives_the_same_course_for_good(monkeypatch):
    monkeypatch.setattr(daily, "today", lambda: "2027-03-14")
    factory = CourseFactory.of(parse_options({"daily": True}))
    course, options = factory.course(factory.next_seed()), factory.options
    assert (course_id(course.maze, options.speed, options.fog), course.shortest) == (
        "18300b3ac27c",
        146,
    )

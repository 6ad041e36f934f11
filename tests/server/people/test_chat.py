from maze_shared.protocol import messages as m
from tests.support.simulated_room import SimulatedRoom


def test_what_is_said_is_cleaned_cut_passed_on_and_not_kept():
    sim = SimulatedRoom()
    ann, watcher = sim.join("Ann"), sim.join("Teacher", role="watcher")
    ann.send(m.Say("\x1b[2Jhi\n\u202e" + "é" * 300))
    watcher.send(m.Say("ready?"))
    assert ann.all(m.Said) == [m.Said("Ann", "[2Jhi " + "é" * 194, 1), m.Said("Teacher", "ready?")]
    assert (sim.join().all(m.Said), "hi" in str(sim.log)) == ([], False)


def test_five_lines_in_ten_seconds_even_across_a_resume():
    sim = SimulatedRoom()
    ann, bob = sim.join(), sim.join()
    for number in range(12):
        ann = ann.resume()
        ann.send(m.Say(str(number)))
        sim.wait(1000)
    assert [said.text for said in bob.all(m.Said)] == ["0", "1", "2", "3", "4", "10", "11"]


def test_there_is_no_chat_in_a_race_or_when_the_host_turns_it_off():
    sim = SimulatedRoom(time_limit=1)
    host = sim.watch(host=True)
    (ann,) = sim.race()
    ann.send(m.Say("go"))
    sim.until("lobby")
    host.configure(chat=False)
    ann.send(m.Say("again"))
    assert ([error.code for error in ann.all(m.Error)], host.all(m.Said)) == (
        ["not_allowed"] * 2,
        [],
    )

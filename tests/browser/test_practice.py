"""A newcomer follows each lesson by doing only what the guide says."""

from browsing import LAPTOP, PHONE


def test_the_starflower_lesson(server, person):
    newcomer = person(PHONE)
    newcomer.page.goto(server.url)
    newcomer.look("home")
    newcomer.tap("Try it alone: The Starflower Throne")
    newcomer.sees("First pick a ready-made")
    newcomer.tap("Pick a ready-made")
    newcomer.tap("Lady Senna")
    newcomer.send()
    newcomer.sees("Tap Challenge on his card")
    newcomer.look("practice-starflower")
    newcomer.tap("Challenge", "#story")
    newcomer.send()
    newcomer.sees("Now the other way round")
    newcomer.look("practice-starflower-answer")
    newcomer.tap("Accept")
    newcomer.sees("Qualities cut both ways")
    newcomer.menu("Ask to undo")
    newcomer.sees("Guide takes back Newcomer’s move")
    newcomer.tap("Accept")
    newcomer.tap("Pay to refuse")
    newcomer.sees("That is the whole game")
    newcomer.menu("Read and keep")
    newcomer.page.get_by_text("The figures").click()
    newcomer.sees("After 2 challenges", "#findings")
    newcomer.look("figures")


def test_the_lesson_of_sealed_bids(server, person):
    newcomer = person(PHONE)
    newcomer.page.goto(server.url)
    newcomer.tap("Try it alone: Sealed bids")
    for words in ("Bid what this is worth", "Try a bid of 0"):
        newcomer.sees(words)
        newcomer.tap("Bid")
    newcomer.sees("Tap Open a conflict")
    newcomer.look("practice-sealed")
    newcomer.tap("Open a conflict")
    newcomer.send()
    newcomer.tap("Pass")
    newcomer.sees("That is the whole game")


def test_the_personae_lesson(server, person):
    newcomer = person(LAPTOP)
    newcomer.page.goto(server.url)
    newcomer.tap("Try it alone: Personae")
    newcomer.sees("First pick a ready-made")
    newcomer.tap("Pick a ready-made")
    newcomer.tap("Brannoch")
    newcomer.send()
    newcomer.sees("Words first")
    newcomer.tap("Take it up")
    newcomer.send()
    newcomer.sees("A guard loses patience")
    newcomer.tap("Answer as Brannoch")
    newcomer.sees("Your turn. To hit back")
    newcomer.look("practice-personae")
    newcomer.tap("De-escalate")
    newcomer.sees("That is the heart of it")
    newcomer.menu("Delete the table")
    newcomer.tap("Delete it for good")
    newcomer.sees("Pull up a chair", ".masthead")
    assert "Practice" not in newcomer.page.content()

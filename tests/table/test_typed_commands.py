"""Commands typed in a post, with the habits of other tables."""

import pytest
from playing import Play

SEATS = ("Mara", "Red", "Blue", "Anna", "Anna Lee", "Bob Lee", "Jo Ash", "Jo Elm")


@pytest.fixture
def play():
    play = Play("starflower", *SEATS)
    play("Blue", "character", name="Marshal Oriel")
    return play


def who_reads(play, words):
    return {seat for seat in SEATS if words in str(play.log(seat))}


@pytest.mark.parametrize(
    ("typed", "hearer"),
    [
        ("/w Blue the seal", "Blue"),
        ("/W blue: the seal", "Blue"),
        ("/whisper @Blue\nthe seal", "Blue"),
        ("/msg marshal oriel the seal", "Blue"),
        ("/tell gm the seal", "Mara"),
        ('/w "Anna Lee" the seal', "Anna Lee"),
        ("/w “Anna” Lee has the seal", "Anna"),
        ("/w [Anna Lee] the seal", "Anna Lee"),
        ("/w Anna the seal", "Anna"),
        ("/w Bob the seal", "Bob Lee"),
        ("/w Blue, the seal", "Blue"),
        ("/w Blue: Bob Lee has the seal", "Blue"),
        ("/w Blue and now the seal", "Blue"),
        ("/ooc /w Blue the seal", "Blue"),
        ("/w Blue /me hides the seal", "Blue"),
        ("/w Blue /r 1d6 the seal", "Blue"),
        ("/gmroll 1d6 the seal", "Mara"),
        ("/gr 1d6 the seal", "Mara"),
        ("/selfroll 1d6 the seal", "Red"),
    ],
)
@pytest.mark.parametrize("last_whispered_to", [None, "Anna"])
def test_a_private_command_reaches_only_whom_it_names(play, typed, hearer, last_whispered_to):
    play("Red", "say", text=typed, to=last_whispered_to)
    assert who_reads(play, "the seal") == {"Red", hearer}


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("/wisper Blue the seal", "The commands are /w NAME"),
        ("/w Bleu the seal", "Did you mean “Blue”?"),
        ("/w Anna Lee the seal", "Anna or Anna Lee"),
        ("/w [Blue, Ana] the seal", "Nobody here is called"),
        *(
            (f"/w {names} the seal", "Put a colon after the last name")
            for names in (
                "Blue, Bob Lee",
                "Blue,Bob",
                "Blue and gm",
                '"Blue" & "Anna"',
                "@Blue @Anna",
            )
        ),
        ("/w Blue, Ana: the seal", "Nobody here is called “Ana”"),
        ("/w Jo the seal", "That could be for Jo"),
        *(
            (f"/r {roll}", "Start with /gmroll")
            for roll in ("p 1d20", "1d20 private stealth", "1d20 spot (secretly)", "1d20 # secret")
        ),
        ("I swing [[1d20+4]]", "Say “/r 1d20+4”"),
        ("I sneak [[/gmroll d20]]", "Say “/gmroll d20”"),
        ("/w Blue", "Write something for Blue"),
        ("/me", "Write something after /me"),
        ("\\w Blue the seal", "looks like a private command"),
        ("/ w Blue the seal", "looks like a private command"),
        ("Hello all.\n/w Blue the seal", "looks like a private command"),
    ],
)
def test_what_is_unclear_is_refused(play, typed, why):
    play.refuses(why, "Red", "say", text=typed)


@pytest.mark.parametrize(
    "typed",
    [
        "/r 1d20 find secret doors",
        "/r 1d20 # secret doors",
        "/pr 1d20 secret doors",
        "[[D20 doors]]",
    ],
)
def test_what_only_looks_private_or_like_dice_goes_to_everyone(play, typed):
    play("Red", "say", text=typed)
    assert who_reads(play, "doors") == {*SEATS}


def test_a_whisper_typed_in_another_box_is_refused(play):
    play("Blue", "say", text="Hm")
    whisper = {"text": "/w Red the seal"}
    play.refuses("private command", "Blue", "act", character="Marshal Oriel", **whisper)
    position = play.view("Blue")["position"]
    play.refuses("private command", "Blue", "edit_post", position=position, **whisper)


def test_only_the_gm_sees_how_a_blind_roll_falls(play):
    play("Red", "say", text="/blindroll 7d1+770")
    assert (who_reads(play, "777"), who_reads(play, "7d1")) == ({"Mara"}, {"Mara", "Red"})


def test_emotes_asides_and_slashes(play):
    play("Blue", "say", text="/me bows", **{"as": "Marshal Oriel"})
    for text in ("/ooc back soon", "//me", "/2 of the way"):
        play("Red", "say", text=text)
    lines = [entry["lines"][0]["line"] for entry in play.log("Mara")[-4:]]
    assert [(line["quote"], line["tone"]) for line in lines] == [
        ("*Marshal Oriel bows*", "talk"),
        ("back soon", "aside"),
        ("/me", "talk"),
        ("/2 of the way", "talk"),
    ]

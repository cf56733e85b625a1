# What the simulated user asks for. In each list of slot values or phrasings, every fourth of five entries is
# used only in dev and every fifth only in test, so both hold names and wordings that train lacks.
# Keep the texts in spoken form: lower case, with no digits or punctuation.

slots:
  person: [mom, uncle levar, priya, mazilla, doctor okafor, tom, my sister, joaquin, aunt siobhan, kenji,
           dad, anneke, the dentist, marguerite, coach dimitri, grandma, tariq, the office, ingrid, cousin zeke,
           sarah, bartholomew, my landlord, yolanda, thaddeus]
  place: [the airport, san jose, union station, albuquerque, kalamazoo, the library, maple street, the gym,
          poughkeepsie, lake tahoe, downtown, sacramento, the post office, chattanooga, tallahassee]
  city: [boston, paris, nairobi, helsinki, kyoto, denver, london, lima, marrakesh, winnipeg,
         chicago, sydney, mumbai, antwerp, valencia]
  music: [some jazz, beethoven, my workout mix, tchaikovsky, bossa nova, the blues, country music, vivaldi,
          reggae, ragtime, piano music, the news, mozart, bluegrass, debussy]
  item: [milk, paper towels, quinoa, zucchini, oregano, eggs, coffee beans, batteries, tortillas, mozzarella,
         bread, olive oil, toothpaste, paprika, dish soap]
  chore: [water the plants, pay the rent, feed the cat, renew my passport, defrost the chicken,
          take out the trash, buy stamps, book a table, charge the scooter, return the ladder]
  time: [seven, six thirty, noon, quarter past eight, five fifteen, nine, ten thirty, eight,
         half past four, eleven forty]
  day: [tomorrow, on monday, tonight, on thursday, next weekend, on friday, this afternoon, on sunday,
        next wednesday, on saturday morning]
  length: [ten minutes, an hour, five minutes, ninety seconds, thirteen minutes, twenty minutes, half an hour,
           two minutes, forty five minutes, three hours]
  room: [kitchen, bedroom, living room, garage, hallway, bathroom, porch, basement, nursery, attic]

# `reply` is what the assistant says when it takes the request for this intent. A steer adds an extension.
intents:
  call:
    reply: Calling
    phrasings: ["call {person}", "please call {person}", "give {person} a call", "get {person} on the phone",
                "can you connect me with {person}"]
    extensions: [on speaker, at work, on video]
  message:
    reply: Writing a message to
    phrasings: ["text {person}", "send a message to {person}", "tell {person} to {chore}",
                "write a note to {person}", "ask {person} to {chore}"]
    extensions: [right now, "and {person}", "at {time}"]
  navigate:
    reply: Finding a route to
    phrasings: ["take me to {place}", "directions to {place}", "how far is {place}",
                "show me the way to {place}", "how do i get to {place}"]
    extensions: [by bus, without tolls, on foot, "from {place}"]
  weather:
    reply: Here is the weather for
    phrasings: ["what is the weather in {city}", "will it rain in {city}", "how cold is it in {city}",
                "is it sunny in {city}", "give me the forecast for {city}"]
    extensions: ["{day}", "at {time}"]
  play:
    reply: Playing
    phrasings: ["play {music}", "put on {music}", "i want to hear {music}", "let me listen to {music}",
                "start playing {music}"]
    extensions: ["in the {room}", quietly, "for {length}"]
  shop:
    reply: Adding to your list
    phrasings: ["add {item} to my list", "order more {item}", "we are out of {item}",
                "put {item} in my basket", "i need to buy {item}"]
    extensions: ["and {item}", "{day}"]
  remind:
    reply: I will remind you to
    phrasings: ["remind me to {chore}", "set a reminder to {chore}", "i have to {chore}",
                "make a note to {chore}", "do not let me forget to {chore}"]
    extensions: ["{day}", "at {time}", "in {length}"]
  alarm:
    reply: Setting an alarm for
    phrasings: ["wake me at {time}", "set an alarm for {time}", "move my alarm to {time}",
                "i need to be up at {time}", "ring the alarm at {time}"]
    extensions: ["{day}", every day, "with {music}"]
  timer:
    reply: Starting a timer for
    phrasings: ["set a timer for {length}", "count down {length}", "start a timer for {length}",
                "time me for {length}", "let me know in {length}"]
    extensions: [for the pasta, "in the {room}"]
  lights:
    reply: Changing the lights in
    phrasings: ["turn on the {room} lights", "turn off the {room} lights", "dim the lights in the {room}",
                "switch off the lamp in the {room}", "make the {room} brighter"]
    extensions: ["at {time}", "in {length}", "and the {room}"]

# What fills the patterns of the files beside this one. All of this folder is model-written.
# In a pattern, {name} draws from the list of that name, and (a|b|) draws one alternative, which may be empty.
# {word} is a word from the dictionary, so that names are not learned by heart. Commas part a list's entries.
values:
  given_name: >
    anna, ben, carlos, dana, elena, farid, grace, hiro, imani, jack, kate, liam, maya, noah, olga, pete, quinn, rosa,
    sam, tara, umar, vera, will, yusuf, zoe, mark, susan, john, mary, david, lisa, chris, emma, raj, mei, {word}, {word}
  relative: >
    mom, dad, sister, brother, wife, husband, boss, son, daughter, aunt, uncle, cousin, grandmother, best friend,
    neighbor, manager, roommate, dentist, doctor, lawyer, landlord, teacher, girlfriend, team, parents, accountant
  person: >
    {given_name}, {given_name}, {given_name} {word}, my {relative}, my {relative}, (mom|dad|grandma|grandpa),
    (doctor|mister|missus|aunt|uncle|professor) {word}, my {relative} {given_name}
  famous: >
    albert einstein, marie curie, abraham lincoln, cleopatra, william shakespeare, napoleon, frida kahlo, mozart,
    nelson mandela, isaac newton, jane austen, leonardo da vinci, charles darwin, queen victoria, {given_name} {word},
    {given_name} {word}, the (president|king|queen|prime minister) of {country}, the pope, the founder of {company}
  city: >
    london, paris, new york, tokyo, berlin, sydney, toronto, madrid, rome, chicago, los angeles, dublin, cairo, mumbai,
    seattle, hong kong, mexico city, san francisco, amsterdam, oslo, lagos, austin texas, leeds, {word}, (north|port|new) {word}
  country: >
    france, japan, brazil, canada, india, kenya, australia, germany, china, peru, egypt, italy, the united states, spain,
    south korea, new zealand, russia, mexico, the netherlands, norway, argentina, vietnam, england, south africa
  landmark: >
    mount everest, the eiffel tower, the nile, the moon, the sun, mars, jupiter, the pacific ocean, the grand canyon,
    the great wall of china, the sahara, the empire state building, lake {word}, the {word} river, big ben, antarctica
  small: one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve
  digit: zero, oh, one, two, three, four, five, six, seven, eight, nine
  number: >
    {small}, {small}, (fifteen|sixteen|eighteen|thirteen), (twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety),
    (twenty|thirty|forty|fifty|sixty|seventy|eighty) (one|two|three|four|five|eight), (one|two|three|five) (hundred|thousand)
  phone_number: "{digit} {digit} {digit} {digit} {digit} {digit} {digit}, {digit} {digit} {digit}"
  year: >
    nineteen (twenty|forty|sixty|seventy|eighty|ninety) (two|five|nine|), two thousand (four|eight|ten|twelve),
    twenty (fifteen|eighteen|twenty)
  weekday: monday, tuesday, wednesday, thursday, friday, saturday, sunday
  month: january, february, march, april, may, june, july, august, september, october, november, december
  ordinal: first, second, third, fourth, fifth, ninth, tenth, twelfth, fifteenth, twentieth, twenty first, thirtieth
  date: "{weekday}, {weekday}, {month} {ordinal}, the {ordinal} of {month}, the {ordinal}, {weekday} (morning|afternoon|night)"
  clock: >
    {small}, {small} (am|pm|a m|p m|o'clock), {small} (thirty|fifteen|forty five) (am|pm|), (noon|midnight|sunset),
    (half|quarter) past {small}, {small} in the (morning|evening|afternoon)
  span: "{number} (minutes|hours|seconds), (an hour|half an hour|a minute|a while), {small} (days|weeks|hours)"
  money: "{number} (dollars|pounds|euros|bucks)"
  currency: dollars, euros, pounds, yen, rupees, pesos, canadian dollars, swiss francs, bitcoin, the dollar, the euro
  unit: >
    miles, kilometers, inches, feet, meters, cups, ounces, grams, kilos, pounds, liters, gallons, teaspoons, tablespoons,
    centimeters, acres, pints, yards
  language: spanish, french, german, japanese, italian, chinese, arabic, russian, portuguese, english, hindi, latin
  room: >
    kitchen, bedroom, living room, bathroom, garage, hall, hallway, office, basement, dining room, garden, porch, lounge,
    guest room, kids room, master bedroom, attic, study, house, back yard, den, nursery
  device: >
    fan, tv, television, heater, air conditioner, coffee machine, kettle, oven, smart plug, socket, dishwasher, radio,
    washing machine, sprinklers, humidifier, speaker, printer, camera, heating, air purifier, router, dryer, {word} plug
  light: lights, lights, light, lamp, ceiling light, lighting, desk lamp, bulbs
  opening: door, front door, back door, garage door, blinds, curtains, windows, gate, shades, shutters
  color: red, blue, green, warm white, purple, yellow, orange, pink, black, white, dark blue, light green, grey
  grocery: >
    milk, eggs, bread, butter, coffee, apples, bananas, rice, pasta, toilet paper, paper towels, dog food, cat litter,
    shampoo, toothpaste, olive oil, orange juice, chicken, cheese, tomatoes, cereal, sugar, flour, laundry detergent,
    peanut butter, yogurt, onions, ice cream, trash bags, diapers, green tea, potatoes, carrots, beer, {word}
  product: >
    {grocery}, batteries, headphones, running shoes, light bulbs, a phone charger, a winter coat, a laptop, a backpack,
    a coffee maker, socks, a yoga mat, printer ink, a birthday card, a new mattress, sunglasses, a gift card, jeans,
    a {color} (shirt|dress|jacket|hat), a {word} (watch|camera|blender), an umbrella, flowers, a frying pan
  quantity: "{small}, (a|one) (pack|box|bottle|bag|carton|can|case) of, (two|three|six) (packs|boxes|bottles|pounds) of, some, more"
  store: amazon, walmart, target, costco, ebay, the supermarket, best buy, tesco, the hardware store, the pharmacy, {word}'s
  company: apple, google, tesla, microsoft, ford, nike, netflix, boeing, samsung, disney, {word}, {word} motors
  list: (shopping|grocery|wish|packing|christmas|party|work|reading|guest|) list, cart, basket, shopping cart
  dish: >
    pizza, pancakes, lasagna, fried rice, chicken curry, banana bread, sushi, tacos, tomato soup, a chocolate cake, steak,
    scrambled eggs, apple pie, burgers, pad thai, salmon, mashed potatoes, a caesar salad, meatballs, {word} stew, cookies
  drink: coffee, espresso, a latte, tea, a cappuccino, a cup of coffee, hot chocolate, a pot of coffee
  eatery: "{word}'s, the {word} (grill|house|cafe|diner), dominos, the pizza place, a (steakhouse|pub|diner|bistro), burger king"
  animal: >
    elephants, cats, dogs, whales, penguins, sharks, bees, lions, owls, frogs, giraffes, spiders, horses, octopuses, bats
  thing: >
    a black hole, photosynthesis, inflation, a volcano, gravity, democracy, a vaccine, the internet, dna, an eclipse,
    a mortgage, a rainbow, an engine, electricity, a prime number, a computer, the stock market, a glacier, {word}, a {word}
  invention: the telephone, the light bulb, the airplane, paper, television, the bicycle, chess, penicillin, the {word}
  topic: >
    politics, climate change, the election, technology, the economy, football, space, health, history, science, art,
    business, education, world war two, the budget, the new project, immigration, gardening, {famous}, {company}, {word}
  title: >
    star wars, the godfather, harry potter, pride and prejudice, the lion king, game of thrones, moby dick, toy story,
    the lord of the rings, friends, the {word}, {word} and {word}, the last {word}, return of the {word}, a {word} story
  genre: comedy, horror, action, animated, romantic, science fiction, crime, family, documentary, classic
  service: netflix, youtube, hulu, the tv, my tablet, the big screen, my phone, channel {number}, prime video
  outlet: the bbc, cnn, npr, the new york times, reuters, fox news, the guardian, the {word} (post|times|herald)
  team: the lakers, the yankees, arsenal, real madrid, the packers, manchester united, the red sox, {country}, the {word}s
  sport: football, basketball, tennis, baseball, hockey, soccer, cricket, golf, rugby
  game: chess, trivia, twenty questions, solitaire, poker, a word game, tic tac toe, bingo, a quiz, {word} quest
  app: the camera, facebook, instagram, my photos, settings, the calculator, the browser, maps, twitter, the {word} app
  setting: bluetooth, wifi, airplane mode, do not disturb, the flashlight, dark mode, location, subtitles, the hotspot
  meeting: >
    a meeting, an appointment, lunch, a conference call, a haircut, a dentist appointment, an interview, dinner, a party,
    a team meeting, a yoga class, an event, a review, a piano lesson, coffee, a check up
  account: checking, savings, my credit card, my (checking|savings|joint|business) account, paypal, my (visa|debit card)
  bill: electric, water, phone, gas, cable, credit card, internet, insurance, tax
  vehicle: a taxi, a cab, an uber, a ride, a car, a shuttle
  transit: train, bus, flight, ferry, tram, coach
  spot: the airport, the station, downtown, work, the hotel, the mall, {word} street, the hospital, the office, {city}
  exercise: a run, a walk, a workout, a bike ride, a swim, yoga, a meditation, push ups, a hike
  ailment: a headache, the flu, a cold, back pain, a sore throat, diabetes, a fever, insomnia, a burn, allergies
  task: >
    tie a tie, change a tire, boil an egg, remove a stain, reset my password, fix a leaky tap, grow tomatoes, learn {language},
    apply for a passport, clean an oven, lose weight, write a resume, jump start a car, paint a wall, save money,
    get rid of ants, fall asleep faster, train a puppy, sharpen a knife, play the guitar, take a screenshot
  statement: >
    i (will be|am running) late, the meeting (is cancelled|has moved to {weekday}), (i|we) can't make it (today|tonight|),
    the report is (ready|attached|due {weekday}), i got the (package|tickets|job), happy birthday, dinner is at {clock},
    we need more {grocery}, i had a great time, {given_name} is coming (over|too), the car is in the shop,
    i am (stuck in traffic|on vacation|working from home), the service was (terrible|great), my order never arrived
  term: "{word}, {word}, {word}, (good morning|thank you|cat|library|beautiful|water|necessary|friend|where is the station)"

# What a request may go on with. An intent names those that it takes, and is taken to refuse the others.
additions:
  time: at {clock}, at {clock}, in {span}, (right now|now|later), (before|after|by|around) {clock}
  day: >
    (today|tomorrow|tonight), (today|tomorrow), on {date}, for {date}, for (today|tomorrow|tonight), (next|this) {weekday},
    (this|next) (week|weekend|month), (this|tomorrow) (morning|afternoon|evening)
  past: >
    (yesterday|last night|today), (from|since) (yesterday|last week|this morning), last (week|month|year), in {year},
    in the (last|past) {span}, (in|for) {month}
  repeating: every (day|morning|night|week|month), every {weekday}, (daily|weekly), on (weekdays|weekends)
  duration: for {span}, until {clock}
  place: in {city}, in {city}, in {country}, (near me|nearby|around here|in my area|in town), near {spot}
  origin: from {city}, from {spot}
  destination: to {city}, to {spot}
  company: with {person}, with {person} and {given_name}
  also: and {person}
  recipient: to {person}
  sender: from {person}
  subject: (about|on|regarding) {topic}
  saying: (saying|that|and say|to say) {statement}
  name: (called|named|titled) {word}, (called|named) {topic}
  line: >
    on speaker, on (speakerphone|video|facetime|skype|whatsapp), on (his|her|their) (cell|mobile|work phone|landline),
    at (home|work|the office), (mobile|cell|home number), using (skype|zoom)
  room: in the {room}, in the {room}, in my {room}, (upstairs|downstairs|outside|everywhere), (of|for) the {room}
  level: (to|by|at) {number} percent, (a little|a bit|all the way|slightly), to (the maximum|half|full|level {small})
  degrees: (to|by|at) {number} degrees, to {number} (celsius|fahrenheit)
  color: to {color}, in {color}
  more: and {grocery}, and (some|a few) {grocery}, and {grocery} and {grocery}
  list: (to|on) (my|the) {list}
  store: (from|at|on) {store}
  price: (under|for less than|below|for under|around) {money}, on sale
  size: (in|) size {small}, in (small|medium|large|extra large)
  delivery: for (delivery|pickup|takeaway), with (free shipping|next day delivery), to my (house|door|address)
  payment: (with|using) (my visa|paypal|cash|my credit card|my points), from {account}
  party: for {small} (people|adults|guests|), for a party of {small}, for me and {person}
  eatery: (at|from) {eatery}
  ingredient: (with|without|using) {grocery}, with (extra|no) (cheese|sugar|milk|onions|ice)
  cooker: in (the oven|a slow cooker|the microwave|an air fryer), on the (grill|stove), from scratch
  measure: in {unit}
  currency: (in|to|against) {currency}
  language: (in|into|to) {language}
  arithmetic: (plus|minus|times|divided by) {number}, (squared|cubed)
  screen: on {service}
  episode: (season|episode|chapter|part) {small}, from the (beginning|start), where i left off
  author: (by|starring|directed by|written by) {given_name} {word}
  outlet: (from|on) {outlet}
  opponent: (against|versus) {team}
  fare: in (first class|economy|business class), (one way|round trip|nonstop), with (delta|{word} airlines)
  calendar: (to|in|on) my (work|family|) calendar
  network: on (facebook|twitter|instagram|linkedin)
  audience: for (kids|beginners|children|adults|students)

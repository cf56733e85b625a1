# Each intent: the additions that it takes, then its patterns. values.yaml explains them.
calls:
  call:
    - time day line also
    - (call|call|phone|dial|ring|facetime|video call) {person}
    - (make|place|start) a (phone|video|) call to {person}
    - (get|put) {person} on the (phone|line)
    - give {person} a (call|ring)
    - (i want|i need|i'd like) to (call|talk to|speak to|speak with) {person}
    - (connect me|put me through) to {person}
    - call {person} back
    - (call|dial) {phone_number}
  call_business: [time day line place, "(call|phone|ring) {eatery}", "(call|dial) {store}", "call (customer service|a plumber|the police|the bank|the school|the vet)"]
  start_call: [time day recipient company line, "(make|start|place|set up) a (phone|video|group|conference|) call"]
  answer: [line sender, "(answer|pick up|take|accept) the (call|phone)", "redial (the last number|)", "return (the|my) last call"]
  hang_up: ["", hang up (the phone|), (end|decline|reject|mute) (the|this) call, put the call on hold, block this (number|caller)]
  call_log:
    - past sender
    - (who called me|did anyone call|did i miss any calls)
    - (show|list|check|read) (me|) my (missed|recent|) calls
    - (play|check|listen to|do i have) (my|any|the new) (voicemail|voice messages)
    - did {person} (call|ring|leave a message)
  contact:
    - line
    - (what is|what's|find|show me|give me) {person}'s (phone number|number|address|email address|birthday)
    - (what is|look up) the (number|address|contact information) (of|for) {person}
    - (add|save) {person} (to|in) my (contacts|favorites|address book)
    - (delete|remove) {person} from my contacts
    - where does {person} (live|work)
smart_home:
  lights:
    - time day repeating duration room level color
    - (turn|switch|put) (on|off) (the|all the|my) {light}
    - (turn|switch|shut) the {light} (on|off|down|up)
    - (turn|switch) (on|off) the {room} {light}
    - (dim|brighten|lower|raise|change|set|adjust) the {light}
    - (dim|brighten) the {room} {light}
    - (make|turn|set) the {light} {color}
    - "{light} (on|off|out)"
    - (increase|decrease|reduce|change) the (brightness|light color)
    - (make it|it is too|i want it) (bright|dark|brighter|darker)
  device:
    - time day repeating duration room level
    - (turn|switch|power) (on|off) (the|my) {device}
    - (turn|switch|shut) (the|my) {device} (on|off)
    - (start|stop|restart|activate|disable|enable|run) the {device}
  thermostat:
    - time day repeating duration room degrees
    - (set|change|raise|lower|turn up|turn down) the (thermostat|heat|heating|air conditioning|ac)
    - (set|put) the (thermostat|oven|heater) (to|at) {number} (degrees|)
    - make it (warmer|cooler)
    - (preheat|heat up) the (oven|grill|car)
  open: [time day repeating room level, "(open|close|lock|unlock|shut|raise|lower) (the|all the|my) {opening}", "(arm|disarm) the security system"]
  status:
    - room
    - (is|are) the {opening} (open|closed|locked|shut)
    - (is|did i leave) the {device} (on|off|running)
    - are (the|any) lights (still|) on
    - show me the (doorbell|security|baby) camera
    - who is at the door
  vacuum: [time day repeating duration room, (start|run|stop|send out) the (vacuum|robot vacuum|roomba|cleaner), "(vacuum|clean|mop|hoover) the (floor|carpet|house)", start (cleaning|vacuuming)]
  brew: [time day repeating ingredient party, "(make|brew|prepare|start) (me|) {drink}", "i (want|need|would like|could use) {drink}"]
devices:
  volume: [level room duration, (turn|put) (up|down) the (volume|sound), (increase|lower|raise|set|change|reduce) the (speaker|) volume, (mute|unmute|silence) (the speaker|yourself|the sound), (speak|talk) (louder|softer|more slowly)]
  setting: [time day duration, "(turn|switch) (on|off) {setting}", "(enable|disable|activate) {setting}", "(open|launch|close|start|install|update) {app}"]
  phone:
    - ""
    - (find|where is|ring|locate) my (phone|keys|watch|tablet|wallet)
    - how much (battery|storage|data) (is left|do i have)
    - take a (picture|selfie|screenshot|video)
    - (pair|connect|disconnect) (my|the) (headphones|speaker|phone)
    - change your (voice|name|accent|language)
  photos: [past place company sender, (show|find|display) (me|) (my|the|some) (photos|pictures|videos), "(show me|find) (pictures|photos) of {animal}"]
shopping:
  add:
    - more list day
    - (add|put) {grocery}
    - (add|put|include) {quantity} {grocery}
    - (add|put) {product} (to|on|in) (my|the) {list}
    - (we are out of|we need|i am running low on) {grocery}
  buy:
    - more store price size delivery payment day repeating color
    - (buy|order|reorder|purchase|get me) {product}
    - (buy|order|get) {quantity} {grocery}
    - (i want|i need|i would like) to (buy|order) {product}
  browse:
    - store price size color place audience
    - (find|search for|look for|show me|shop for) {product}
    - (how much is|how much are|what is the price of|what is the cost of) {product}
    - where can i (buy|get|find) {product}
    - are there any (deals|discounts|coupons|offers) (on|for) {product}
    - (compare prices|read reviews) (for|of) {product}
  remove: [more, "(remove|delete|take|cross off) {grocery} (from|off) (my|the) {list}", "(clear|empty|delete|erase) (my|the) {list}"]
  read_list: [day past, "(what is|what's) (on|in) (my|the) {list}", "(read|show|open|check) (me|) (my|the) {list}", "(is|are) {grocery} on (my|the) {list}", "how many (items|things) are on my {list}", what lists do i have]
  new_list: [name day, "(create|make|start) a (new|) {list}"]
  orders: [past store day, (where is|track|cancel|check|return) my (last|) (order|package|delivery|parcel), "(when will|has) my (order|package) (arrive|ship|be here)", what did i (order|buy)]
  hours: [day place, "(when|what time) does {store} (open|close)", "is {store} (still|) open", "what are the (opening|) hours (of|for) {eatery}"]
food:
  recipe:
    - ingredient cooker party audience day
    - how (do i|do you|can i|to|should i) (make|cook|bake|prepare) {dish}
    - (find|give me|show me|i need|look up) a (good|quick|easy|vegan|) recipe for {dish}
    - what (can|should) i (cook|make|eat) for (dinner|lunch|breakfast)
    - how long (do i|should i|does it take to) (cook|bake|boil|roast) {dish}
    - what (ingredients|spices) (do i need for|go in|are in) {dish}
    - what can i (use instead of|substitute for) {grocery}
  nutrition: [ingredient, "how (many calories|much sugar|much protein|much fat) (is|are) in {dish}", "(is|are) {grocery} (healthy|good for you|gluten free)", "how long (does|do) {grocery} (keep|last)"]
  takeaway: [eatery ingredient delivery time day party payment size, "(order|get me|i want|i would like to order) (some|) {dish}", order (takeout|dinner|lunch|some food), "(does|will) {eatery} deliver"]
  table: [eatery time day party place company, (book|reserve|get|find) (me|us|) a table, (make|cancel|change) (a|my) (dinner|) reservation, "(book|reserve) a (table|spot) at {eatery}"]
  eat_out: [place price day party audience, "(where can i|where should we) (get|eat|have) {dish}", "(recommend|suggest) (a|a good) (place to eat|bar|cafe|bakery)", "who (serves|has|makes) the best {dish}"]

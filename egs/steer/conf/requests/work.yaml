# Each intent: the additions that it takes, then its patterns. values.yaml explains them.
calendar:
  schedule:
    - time day repeating duration place company subject name calendar eatery
    - (schedule|book|add|set up|create|arrange|plan|put in) {meeting}
    - (schedule|book|add|set up) {meeting} with {person}
    - (block|mark|keep) {date} (off|as busy|free)
    - i have {meeting} on {date}
  agenda:
    - time day company calendar past
    - (what is|what's) on my (calendar|schedule|agenda)
    - (do i have|are there|have i got) any (meetings|appointments|plans)
    - (am i|is {person}) (free|busy|available)
    - (when|where|what time) is my next (meeting|appointment|class)
    - (show|read|check|tell) me my (schedule|calendar|appointments)
    - what (do i have planned|am i doing|does my day look like)
  change: [time day company subject, (cancel|delete|remove|clear|move|reschedule|postpone) (my|the|all my) (next|) (meeting|meetings|appointment|lunch), "(move|push) (my|the) (meeting|appointment) to {date}", clear my (calendar|schedule)]
  clock: [place, (what time is it|what's the time|tell me the time|what is the current time) (now|), what time zone (is it|are we in), "what is the time difference between {city} and {city}"]
  date: [day past place, (what is|what's|tell me) the date, what day (is it|of the week is it|will it be), "how many days (until|till|are left before) {date}", when is (easter|thanksgiving|ramadan|the next holiday|mother's day)]
email:
  send:
    - recipient subject saying also time day
    - (send|write|compose|draft|start) (an|a new|a quick) email
    - (send|write) an email to {person}
    - (email|mail|reply to|write back to|respond to) {person}
    - (forward|send) (this|that|the last) (email|file|attachment|photo)
    - email {person} (that|and say|saying) {statement}
  read: [sender subject past, (check|read|open|show me|refresh) my (new|latest|unread|work|) (email|emails|inbox|mail), (do i have|did i get|are there|have i received) any (new|) (emails|mail), "(has|did) {person} (emailed|write|replied|answer) (me|)", (delete|archive|flag|find) (the|all) (emails|spam)]
  post: [network saying subject recipient, (post|share|upload|tweet) (this|a photo|my status|an update|a complaint|a review), "(tweet|post|complain to) {company}", "(post|tweet) that {statement}"]
  feed: [network past sender, (what is|what's) (trending|new|popular), (any|check my|read my) (new|) (notifications|friend requests|comments), "what did {person} post"]
  note: [name subject saying, (take|make|write|start|create) a (new|quick|voice|) (note|memo), (read|find|open|print) my (notes|document|presentation)]
money:
  balance: [past currency payment day, (what is|what's|check|tell me) my (account|bank|) (balance|credit score|credit limit), "how much (money|) (do i have|is) in {account}", "how much (did i spend|have i spent) (on|at) (groceries|gas|{store})", (show|list) my (recent|) (transactions|payments)]
  pay: [payment recipient time day repeating, "(send|transfer|pay|wire|move) {money}", "(send|pay|give) {person} {money}", "pay (my|the) {bill} bill", "(transfer|move) {money} (to|into) {account}"]
  card: ["", (freeze|block|cancel|replace|activate) my (credit|debit|) card, i (lost|forgot) my (card|pin|password|wallet), "when is my {bill} bill due", why was my card declined, what is my (routing|account) number]
  stocks: [past currency day, "(what is|what's|check) the (stock|share) price (of|for) {company}", "how (is|did) {company} (stock|) (doing|do|trading)", "(is|are) (the market|my stocks|gold|oil prices) (up|down)", "(buy|sell) {number} shares of {company}"]
  exchange: [currency past day, "(how much is|convert|what is) {number} {currency}", "what is the exchange rate (of|for) {currency}", "(convert|change) {number} {currency} (to|into) {currency}"]
travel:
  ticket:
    - origin destination time day party fare price payment
    - (book|find|get|buy|reserve) (me|) a {transit} (ticket|)
    - (i need|i want|search for|are there any) (a|cheap|direct|) (flights|tickets|seats)
    - (book|find) a {transit} to {city}
    - how much is a (ticket|flight) to {city}
  timetable: [origin destination time day, "(when|what time) (is|does) the (next|last|first) {transit} (leave|arrive|)", "is (my|the) {transit} (on time|delayed|running|cancelled)", "(show me|what are|list) the {transit} times", which (gate|platform) (is it|do i need)]
  taxi: [origin destination time day party payment, "(call|book|order|get|request|send) (me|) {vehicle}", "i need {vehicle}", "(get|book) me {vehicle} to {spot}"]
  hotel: [place day duration party price payment, (book|find|reserve|look for) (me|) a (cheap|nice|quiet|) (hotel|room|hostel|place to stay), (rent|hire) a (car|van|bike), where (should|can) i stay]
  visit: [day audience company, "do i need a (visa|passport|vaccine|adapter) (for|to visit) {country}", "is it safe to (travel|go) to {country}", "what (should i see|is there to see|are the best sights) in {city}", "when is the best time to visit {country}"]
  car: [past, (how much|do i have enough) (gas|fuel|charge) (is left|do i have|), when (is|was) my (next|last) oil change, where did i park (my car|), check (my|the) tire pressure, (lock|start|unlock) (my|the) car]
health:
  track: [duration past day company time, "(start|log|track|record|begin|end) {exercise}", how many (steps|calories|miles) (did i|have i) (take|burn|walk|done), how (well|long) did i sleep, what (is|was) my (heart rate|weight|blood pressure)]
  advice: [audience, "what (are the symptoms of|causes|is good for|should i take for) {ailment}", "how (do i|do you|to) (treat|cure|prevent) {ailment}", "i (have|think i have|woke up with) {ailment}", how much (water|sleep|exercise) do i need]

# Each intent: the additions that it takes, then its patterns. values.yaml explains them.
questions:
  people:
    - ""
    - who (is|was) {famous}
    - (when|where) (was|did) {famous} (born|die|live|grow up)
    - how (old|tall|rich) (is|was) {famous}
    - who (is|was) {famous} married to
    - what (is|was) {famous} (famous|known) for
    - who (invented|discovered|made) {invention}
    - when was {invention} (invented|first used)
    - who (wrote|directed|starred in|made) {title}
    - (is|was) {famous} (still alive|married|left handed)
    - (what is|tell me) {famous}'s (age|birthday|net worth|real name)
  records:
    - place past
    - (what|which) is the (tallest|longest|biggest|oldest|deepest|smallest|best) (mountain|river|city|building|lake|bridge|university)
    - who (is|was) the (president|prime minister|mayor|richest person|first king|leader)
    - (what is|what was|what's) the (average|minimum|median) (wage|income|house price|age|rent)
    - how many (people|students|tourists|cars|lakes|islands) (are there|live|were there)
    - what (language|currency|religion|plug) do they (use|speak|have)
    - what is the (legal drinking age|voting age|sales tax|unemployment rate|population)
    - (what|which) (war|king|disaster|empire) (ended|began|came first)
  geography:
    - measure past
    - what (is|was) the (capital|population|area|currency|flag|size|largest city) of {country}
    - how (tall|big|high|deep|long|wide|far away|old) is {landmark}
    - where is {landmark} (located|)
    - (what|which) (countries|oceans|states) (border|are next to|surround) {country}
    - what is the (distance|difference) between {landmark} and {landmark}
    - (what|which) (continent|country|state) is {city} in
    - how many people live in {city}
  nature:
    - place
    - (what|how much) do {animal} (eat|weigh|drink)
    - how (long|fast|far) (do|can) {animal} (live|run|swim|sleep|travel)
    - (why|how|where|when) do {animal} (sleep|migrate|hunt|breathe|communicate|live)
    - (are|can|do) {animal} (dangerous|swim|see color|lay eggs|dream|endangered)
    - what (sound|noise) do {animal} make
    - how many (legs|teeth|bones|hearts) do {animal} have
    - why is the (sky blue|sea salty|grass green|earth round)
  explain:
    - audience language
    - (what is|what's|explain|describe|tell me about|define) {thing}
    - how does {thing} (work|form|happen)
    - what (causes|is the purpose of|is the history of|is special about) {thing}
    - what is the difference between {thing} and {thing}
    - (search|search the web|google|look up|find information) (for|on|about|) {topic}
    - (i want to|i'd like to|help me) (know|learn|read) (more|) about {topic}
  how_to: [audience, "how (do i|do you|can i|to|should i) {task}", "what is the (best|easiest|fastest) way to {task}", "(teach|show|tell) me how to {task}", "(help me|i need to|is it hard to) {task}"]
  words:
    - language
    - (what does|what's) {term} mean
    - (what is|give me|tell me|look up) the (meaning|definition|opposite|plural|origin) of {term}
    - how (do you|do i|would you) (say|spell|pronounce|write) {term}
    - (translate|spell|define) {term}
    - (what is|give me) (a synonym|another word|the {language} word) for {term}
    - what rhymes with {term}
  sums:
    - arithmetic
    - (what is|what's|calculate|how much is|work out|) {number} (plus|minus|times|divided by|multiplied by|over) {number}
    - (what is|find) the (square root|cube|factorial|half) of {number}
    - (what is|calculate) {number} percent of {number}
    - (add|multiply|subtract|divide) {number} (and|by|from) {number}
    - (what is|calculate) the tip (on|for) {money}
  convert: [measure, "(convert|what is|how much is|how long is) {number} {unit}", "(convert|change) {number} {unit} (to|into) {unit}", "how many {unit} (are|are there|) in {number} {unit}"]
news:
  news:
    - subject outlet place past day
    - (what is|what's|read me|give me|tell me|play|show me|get) the (latest|local|world|morning|business|top|) (news|headlines|stories)
    - (is there|any|are there any) (breaking|new|) (news|updates|developments)
    - what (is happening|happened|is going on) (in the world|in politics|with {topic})
    - (keep me updated|notify me of news|catch me up) on {topic}
  sports:
    - opponent past day
    - (did|will|how did|when do) {team} (win|play|do|lose)
    - (what is|what was|what's|tell me) the (score|result) (of the game|for {team}|)
    - who (won|is winning|is playing in|scored in) the ({sport}|) (game|match|final|championship|world cup)
    - (show me|give me) the {sport} (scores|results|standings|fixtures)
entertainment:
  watch:
    - screen episode author room time day language company
    - (watch|play|put on|stream|resume|record|find|rent) {title}
    - (i want to|let's|i'd like to) (watch|see) (a|some) {genre} (movie|film|show|series)
    - (show me|play|find) the trailer (for|of) {title}
    - (change|switch|go) to channel {number}
  guide: [screen day time audience author place, (what is|what's) (on|playing|showing) (tv|at the cinema|at the movies), "(recommend|suggest|find me) a (good|new|) ({genre}|) (movie|book|show|novel)", what should i (watch|read), "when does {title} (start|come out|air)"]
  listen: [episode author subject room duration outlet, (play|resume|start|continue|find) (my|the|a|the latest) (podcast|audiobook|episode), "(read|read me|continue reading) {title}", "(tune in to|listen to|put on) (the radio|{outlet}|{number} point {digit} f m)"]
  rate: ["", "(rate|give) {title} {small} (stars|out of ten|points)", "(what is the rating of|how long is|who is in|is it worth watching) {title}"]
  play: [company duration audience, "(let's play|play|start|open|i want to play) {game}", (flip a coin|roll a die|roll the dice|pick a card), "pick a (random|) number between {small} and {number}"]
  amuse: [subject audience language, (tell|give|read) me (a|another|a funny|a good|a short) (joke|story|poem|riddle|fact|quote), (do you know|got) any (good|) (jokes|stories|riddles), (make me laugh|cheer me up|surprise me|sing me a song)]
  chat:
    - ""
    - (how are you|how's it going|what's up|how was your day|what are you doing)
    - (what is|what's) your (name|age|purpose|favorite color|favorite food|favorite movie)
    - (who|what) (made|built|created|are) you
    - (are you|you are) (a robot|real|happy|married|smart|listening|my friend|so slow|very helpful)
    - (do you|can you|would you) (like|love|have|know|believe in) ({animal}|{dish}|feelings|ghosts|{famous})
    - what do you think (of|about) {topic}
    - (i am|i'm|i feel|i've been) (so|really|a bit|) (bored|tired|sad|hungry|happy|lonely|stressed|home)
    - i (had|am having) a (long|bad|great|busy) day (at work|)
    - (what can you do|what can i ask you|where do you live|what is the meaning of life)
    - (my name is|call me|you can call me) {given_name}
    - (should i|do you think i should|is it a good idea to) {task}

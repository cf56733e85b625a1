# Short answers and commands, for the kind `reply`. Model-written.
# `common` serves every split. Each entry of `rare` goes to one split, so half of test's replies are unseen.
common: >
  thanks, thank you, stop, cancel, yes, no, okay, yeah, never mind, good bye, bye, sure, nope, great, yes please,
  no thanks, next, pause, go back, help, repeat that, louder, that's all, got it, all right, cool, perfect, wait,
  what, hello, hi, continue, quit, correct, wrong, done, please, sorry, skip, forget it
rare: >
  thanks a lot, thank you very much, thanks so much, many thanks, cheers, much appreciated, i appreciate it,
  thanks anyway, okay thanks, great thank you, perfect thanks, thanks for that, thanks for your help, cool thanks,
  nice one, well done, good job, awesome, excellent, wonderful, brilliant, fantastic, lovely, amazing, sweet, nice,
  super, terrific, good, very good, sounds good, sounds great, that works, that's fine, that's great, that's right,
  that's it, that's perfect, that'll do, that's enough, that will be all, that's the one, that helps, fine, fair enough,
  good to know, i see, understood, makes sense, noted, interesting, really, wow, oh, oh no, oops, whoops, hmm, huh,
  yep, yup, uh huh, of course, absolutely, definitely, certainly, exactly, indeed, right, go ahead, do it, go on,
  go for it, please do, why not, sure thing, confirm, confirmed, i agree, yes i do, yes it is, yes that's right,
  okay then, okay do it, ok, okey dokey, alright then, affirmative, you bet, i guess, i think so, maybe, perhaps,
  probably, probably not, not really, not now, not yet, not that, not that one, not at all, no way, nah, negative,
  no thank you, no i don't, no it isn't, no that's wrong, i don't think so, i don't know, i'm not sure, no idea,
  don't, don't bother, don't do that, don't worry, no need, no problem, no worries, nothing, nothing else, neither,
  none, incorrect, that's wrong, that's not it, that's not right, that's not what i said, wrong one, you misheard,
  try again, start over, start again, undo, undo that, scratch that, cancel that, cancel it, stop it, stop that,
  stop talking, please stop, stop please, be quiet, quiet, shut up, hush, silence, enough, abort, exit, close, dismiss,
  leave it, drop it, ignore that, disregard, forget that, forget about it, nevermind, oh never mind, i changed my mind,
  go away, hold on, hang on, one moment, just a second, wait a minute, give me a second, one sec, let me think,
  say that again, say again, come again, pardon, pardon me, excuse me, what was that, what did you say, repeat,
  repeat please, i didn't catch that, speak up, slow down, quieter, softer, volume up, volume down, turn it up,
  turn it down, mute, unmute, resume, keep going, carry on, proceed, previous, back, next one, skip it, skip this,
  another one, something else, anything else, what else, tell me more, more, show more, main menu, go home, help me,
  send it, save it, delete it, read it, open it, change it, goodbye, bye bye, see you, see you later, good night,
  good morning, good evening, hey, hey there, hello there, take care, talk to you later, have a nice day, so long,
  i'm done, i'm good, i'm fine, all done, all set, we're done, are you there, can you hear me, are you sure, why,
  how come, says who, seriously, whatever, who cares, too bad, what a shame, that's funny, ha ha, very funny,
  you're welcome, you're the best, you rock, love it, i like it, i hate that, useless, my bad, my mistake, sorry about that

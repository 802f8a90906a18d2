#!/usr/bin/env node
// A bot for Liar's Dice: parlour tournament liars_dice random odds program:examples/caller.js
const readline = require("node:readline");

function choose({ view, moves, luck }) {
  const unseen = view.dice_left.reduce((a, b) => a + b) - view.hand.length;
  // By how many dice a bid such as "3x5" is expected to be true.
  const margin = (bid) => {
    const [quantity, face] = bid.split("x").map(Number);
    const held = view.hand.filter((die) => die === face || die === view.wild).length;
    return held + unseen / (view.wild && face !== view.wild ? 3 : 6) - quantity;
  };
  const bids = moves.filter((move) => move.includes("x"));
  const safe = bids.filter((bid) => margin(bid) >= 0);
  if (moves.includes("call") && (!bids.length || margin(view.moves.at(-1)[1]) < -0.5)) return "call";
  if (safe.length) return safe[luck % safe.length];
  return bids.sort((a, b) => margin(b) - margin(a))[0] ?? moves[luck % moves.length];
}

// One line in and one line out. Anything else goes to console.error.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(choose(JSON.parse(line)));
});

"""The three solvable games as whole trees, deal by deal, with CFR and best response on them.

It shares no code with the solver. A policy maps (player, infoset) to {action: probability}.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import permutations, product

from liars_dice_twin import beats


@dataclass
class Turn:
    key: tuple
    """(player, infoset). Chance is player None."""
    children: dict
    truth: int = 0
    """The belief that is true here."""

    @property
    def player(self):
        return self.key[0]


def chance(children):
    """Every child is as likely."""
    return Turn((None, None), dict(enumerate(children)))


def coin_game(players=3, coins=3, hands="chosen", payoff="win"):
    def guessing(held, guesses):
        if len(guesses) == players:
            loss = -1 / (players - 1) if payoff == "zero_sum" and sum(held) in guesses else 0
            return [1 if guess == sum(held) else loss for guess in guesses]
        seat = len(guesses)
        free = [guess for guess in range(players * coins + 1) if guess not in guesses]
        children = {str(guess): guessing(held, [*guesses, guess]) for guess in free}
        return Turn((seat, f"{held[seat]}|{','.join(map(str, guesses))}"), children, sum(held))

    def hiding(held):
        if len(held) == players:
            return guessing(held, [])
        children = {str(count): hiding([*held, count]) for count in range(coins + 1)}
        if hands == "dealt":
            return chance(children.values())
        return Turn((len(held), "choose"), children)

    return hiding([])


def kuhn_poker(players=2):
    def betting(cards, moves, paid, turns_left):
        if not turns_left:
            staying = [seat for seat in range(players) if paid[seat] == max(paid)]
            winner = max(staying, key=cards.__getitem__)
            return [(sum(paid) if seat == winner else 0) - paid[seat] for seat in range(players)]
        seat = len(moves) % players
        raised = [2 if other == seat else amount for other, amount in enumerate(paid)]
        children = {
            "p": betting(cards, moves + "p", paid, turns_left - 1),
            "b": betting(cards, moves + "b", raised, (turns_left if 2 in paid else players) - 1),
        }
        return Turn((seat, f"{cards[seat]}|{moves}"), children, cards[(seat + 1) % players])

    deals = permutations(range(players + 1), players)
    return chance(betting(cards, "", [1] * players, players) for cards in deals)


def liars_dice(dice=1, opponent_dice=None, faces=6, wild="none", bidding="plain"):
    counts = dice, opponent_dice or dice
    sides = range(1, faces + 1)
    rolls = [[tuple(sorted(roll)) for roll in product(sides, repeat=count)] for count in counts]
    wild_face = {"none": 0, "ones": 1, "highest": faces}[wild]

    def after(held, bids):
        seat = len(bids) % 2
        children = {
            f"{bid[0]}x{bid[1]}": after(held, [*bids, bid])
            for bid in product(range(1, sum(counts) + 1), sides)
            if beats(bid, bids[-1] if bids else None, perudo=bidding == "perudo")
        }
        if bids:
            quantity, face = bids[-1]
            is_lie = sum(die in (face, wild_face) for die in held[0] + held[1]) < quantity
            winner = seat if is_lie else 1 - seat
            children["call"] = [1, -1] if winner == 0 else [-1, 1]
        name = "".join(map(str, held[seat])) + "|" + ",".join(f"{q}x{f}" for q, f in bids)
        return Turn((seat, name), children, sorted(set(rolls[1 - seat])).index(held[1 - seat]))

    return chance(after(held, []) for held in product(*rolls))


GAMES = {"coin_game": coin_game, "kuhn_poker": kuhn_poker, "liars_dice": liars_dice}


def mix(turn, policy):
    if turn.player is None:
        return dict.fromkeys(turn.children, 1 / len(turn.children))
    return policy[turn.key]


def turns(node):
    if isinstance(node, Turn):
        if node.player is not None:
            yield node
        for child in node.children.values():
            yield from turns(child)


def value(node, policy, player):
    if not isinstance(node, Turn):
        return node[player]
    chances = mix(node, policy)
    return sum(chances[a] * value(child, policy, player) for a, child in node.children.items())


def infosets(root, policy, player):
    """For each of a player's infosets, its turns, with the player's own reach and the others'."""
    found = defaultdict(list)

    def visit(node, own, others):
        if isinstance(node, Turn):
            if node.player == player:
                found[node.key].append((node, own, others))
            for action, p in mix(node, policy).items():
                reach = (own * p, others) if node.player == player else (own, others * p)
                visit(node.children[action], *reach)

    visit(root, 1, 1)
    return found


def action_values(members, policy, player):
    return {
        action: sum(reach * value(t.children[action], policy, player) for t, _, reach in members)
        for action in members[0][0].children
    }


def best_value(root, policy, player):
    response = dict(policy)
    # An infoset is first met after any that leads to it, so the last ones are settled first.
    for key, members in reversed(infosets(root, policy, player).items()):
        worth = action_values(members, response, player)
        best = max(worth, key=worth.get)
        response[key] = {action: float(action == best) for action in worth}
    return value(root, response, player)


def nash_conv(root, policy):
    players = {player for player, _ in policy}
    return sum(best_value(root, policy, each) - value(root, policy, each) for each in players)


def in_proportion(weights):
    positive = {action: max(weight, 0) for action, weight in weights.items()}
    total = sum(positive.values())
    return {a: weight / total if total else 1 / len(weights) for a, weight in positive.items()}


def solve(root, algorithm, iterations):
    """The policy after some iterations of a named algorithm."""
    actions = {turn.key: list(turn.children) for turn in turns(root)}
    strategy = {key: dict.fromkeys(names, 1 / len(names)) for key, names in actions.items()}
    average = {key: dict.fromkeys(names, 0) for key, names in actions.items()}
    sums = {key: dict((strategy if algorithm == "gain" else average)[key]) for key in actions}
    power = {"cfr_plus": 1, "dcfr": 2, "pcfr_plus": 2}.get(algorithm, 0)
    for t in range(1, iterations + 1):
        following = dict(strategy)
        for player in sorted({player for player, _ in actions}):
            for key, members in infosets(root, strategy, player).items():
                worth, own = action_values(members, strategy, player), members[0][1]
                expected = sum(strategy[key][action] * worth[action] for action in worth)
                weights = {}
                for action in worth:
                    average[key][action] += t**power * own * strategy[key][action]
                    regret = worth[action] - expected
                    total = sums[key][action]
                    total += own * max(regret, 0) if algorithm == "gain" else regret
                    if algorithm in ("cfr_plus", "pcfr_plus"):
                        total = max(total, 0)
                    if algorithm == "dcfr":
                        total *= t**1.5 / (t**1.5 + 1) if total > 0 else 0.5
                    sums[key][action] = total
                    weight = total + regret if algorithm == "pcfr_plus" else total
                    weights[action] = weight if weight > 1e-13 else 0
                following[key] = in_proportion(weights)
            if algorithm != "gain":
                strategy = dict(following)
        strategy = following
    return strategy if algorithm == "gain" else {k: in_proportion(w) for k, w in average.items()}


def policy_of(rows):
    policy = defaultdict(dict)
    for row in rows:
        assert row["action"] not in policy[row["player"], row["infoset"]]
        policy[row["player"], row["infoset"]][row["action"]] = row["probability"]
    return dict(policy)

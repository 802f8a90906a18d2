"""A slice of a solve: a search's iterations from one check to a later one."""

import time

import numpy as np

from parlour.games.contract import root_key
from parlour.games.trees import Model
from parlour.tasks.solving.contract import Check, Problem, SolveBudget, is_recorded, next_check
from parlour.tasks.solving.contract import pack, unpack
from parlour.tasks.solving.full_tree.best_response import in_proportion, judge
from parlour.tasks.solving.full_tree.recipes import Method, Recipe
from parlour.tasks.solving.full_tree.regret_updates import Tables, iterate
from parlour.tasks.solving.full_tree.search import Search
from parlour.tasks.solving.full_tree.tree_walk import scratch_for


def run_slice(
    model: Model, problem: Problem, recipe: Recipe, budget: SolveBudget, search: Search, until: int
) -> Search:
    tree, scratch = model.tree, scratch_for(model)
    method, done = recipe.method, search.iterations
    answer, trail = search.answer, list(search.trail)
    key = root_key(problem.game, problem.seed)
    if recipe.starts_afresh(done):
        tables = first_tables(model, method, (key, search.number, done))
    else:
        packed = (search.regrets, search.strategy, search.average)
        tables = Tables(*(unpack(table, model.cells) for table in packed))
    # Calls that change nothing, so that compiling is not counted as solving.
    iterate(tree, scratch, method, tables, done, done)
    judge(tree, scratch, in_proportion(tree, tables.strategy))

    found = None
    began = time.thread_time() - search.seconds
    while done < until:
        if done > search.iterations and recipe.starts_afresh(done):
            tables = first_tables(model, method, (key, search.number, done))
        check = min(next_check(done), until)
        iterate(tree, scratch, method, tables, done, check)
        done = check
        policy = in_proportion(tree, tables.average) if method.averages else tables.strategy
        verdict = judge(tree, scratch, policy)
        seconds = time.thread_time() - began
        if answer is None or not recipe.keeps_best or verdict.nash_conv < answer.nash_conv:
            answer = Check(done, verdict.nash_conv, verdict.total_gain, seconds)
            found = policy if method.averages else policy.copy()
        if is_recorded(done):
            trail.append(answer._replace(iteration=done, seconds=seconds))
        if budget.is_met(answer.nash_conv, answer.total_gain):
            break
    seconds = time.thread_time() - began
    del scratch
    best = search.policy if found is None else pack(found)
    return Search(search.number, done, seconds, tuple(trail), answer, best, *map(pack, tables))


def first_tables(model: Model, method: Method, seed: tuple[int, ...] = ()) -> Tables:
    """The tables to start from.

    Everything starts uniform but a damped strategy, which starts at random.
    """
    uniform = in_proportion(model.tree, np.zeros(model.cells))
    regrets = uniform.copy() if method.by_gain else np.zeros(model.cells)
    if not method.damping:
        return Tables(regrets, uniform, np.zeros(model.cells))
    # Raw bits are the one stream that NumPy keeps the same in every release.
    weights = np.random.PCG64(seed).random_raw(model.cells).astype(np.float64)
    weights *= 2.0**-64
    weights *= weights
    return Tables(regrets, in_proportion(model.tree, weights), uniform)

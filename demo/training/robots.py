"""Train the demo's robot policies by DAgger (Ross, Gordon and Bagnell, 2011).

    python demo/training/robots.py TEACHERS OUT [robot ...]

TEACHERS holds Hopper-v2.pkl and the other experts of Berkeley's CS 294-112 (hw1/experts of
github.com/berkeleydeeprlcourse/homework, MIT licence). A student starts from random weights and
sees only its teacher's actions. It is written to OUT/<robot>.json, for bundle-robots.js.
Needs Node.js, gymnasium[mujoco] and torch.
"""

import argparse
import json
import pickle
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import gymnasium
import mujoco
import numpy as np
import torch

BODIES = Path(__file__).resolve().parent.parent / "robots" / "bodies"
# Keeps inputs that never vary, such as masses, from magnifying rounding errors.
SMALLEST_STD = 0.01
# Keeps contacts that are nearly always zero from swamping the other inputs.
LARGEST_SCORE = 10
SHOVES_PER_SECOND = 0.5
BATCH = 256


@dataclass
class Course:
    task: str
    rounds: int
    steps: int  # Collected in each round.
    noise: float  # Added to actions while collecting, and kept as the Gaussian head's std.
    shove: float  # The std of sudden changes to the torso's velocity, in m/s.
    width: int = 64
    updates: int = 2500
    rare_contacts: bool = False  # Too rare for the first round to give their scale.
    options: dict = field(default_factory=dict)


COURSES = {
    "humanoid": Course(
        "Humanoid", 14, 12000, 0.08, 0.3, width=128, updates=3000, rare_contacts=True
    ),
    "hopper": Course("Hopper", 8, 6000, 0.15, 0.2),
    "walker2d": Course("Walker2d", 10, 8000, 0.15, 0.3),
    "halfcheetah": Course("HalfCheetah", 6, 6000, 0.1, 0.4),
    "ant": Course("Ant", 6, 6000, 0.1, 0.4, options={"use_contact_forces": True}),
    "reacher": Course("Reacher", 6, 8000, 0.03, 0),
}


def make_env(robot, course):
    """Gymnasium's task, on the very body that the demo simulates."""
    script = f"console.log((await import('{(BODIES / f'{robot}.js').as_uri()}')).default)"
    xml = subprocess.check_output(["node", "--input-type=module", "-e", script], text=True)
    env = gymnasium.make(f"{course.task}-v4", disable_env_checker=True, **course.options)
    core = env.unwrapped
    core.model = mujoco.MjModel.from_xml_string(xml)
    core.data = mujoco.MjData(core.model)
    return env


def mean_action(saved):
    """The function that a GaussianPolicy dictionary with tanh layers stands for."""
    policy = saved["GaussianPolicy"]
    moments = policy["obsnorm"]["Standardizer"]
    mean = moments["mean_1_D"][0]
    std = np.sqrt(np.maximum(0, moments["meansq_1_D"][0] - mean**2)) + 1e-6
    hidden = [layer for _, layer in sorted(policy["hidden"]["FeedforwardNet"].items())]

    def affine(x, layer):
        return x @ layer["AffineLayer"]["W"] + layer["AffineLayer"]["b"][0]

    def act(observation):
        x = (observation - mean) / std
        for layer in hidden:
            x = np.tanh(affine(x, layer))
        return affine(x, policy["out"])

    return act


class Student:
    def __init__(self, observation_size, action_size, course):
        self.course = course
        self.mean = self.std = None
        self.net = torch.nn.Sequential(
            torch.nn.Linear(observation_size, course.width),
            torch.nn.Tanh(),
            torch.nn.Linear(course.width, course.width),
            torch.nn.Tanh(),
            torch.nn.Linear(course.width, action_size),
        )

    def measure(self, observations):
        self.mean = observations.mean(axis=0)
        self.std = observations.std(axis=0).clip(SMALLEST_STD)
        if self.course.rare_contacts:
            farthest = np.abs(observations - self.mean).max(axis=0)
            self.std = np.maximum(self.std, farthest / LARGEST_SCORE)

    def fit(self, observations, actions):
        if self.mean is None or self.course.rare_contacts:
            self.measure(observations)
        x = torch.from_numpy(((observations - self.mean) / self.std).astype(np.float32))
        y = torch.from_numpy(actions.astype(np.float32))
        optimizer = torch.optim.Adam(self.net.parameters(), 2e-3, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, self.course.updates)
        for rows in torch.randint(len(x), (self.course.updates, BATCH)):
            optimizer.zero_grad()
            torch.nn.functional.smooth_l1_loss(self.net(x[rows]), y[rows], beta=0.1).backward()
            optimizer.step()
            schedule.step()

    def saved(self):
        def affine(linear):
            weights, bias = (p.detach().double().numpy() for p in (linear.weight, linear.bias))
            return {"AffineLayer": {"W": weights.T.copy(), "b": bias[None]}}

        moments = {"mean_1_D": self.mean[None], "meansq_1_D": (self.mean**2 + self.std**2)[None]}
        policy = {
            "obsnorm": {"Standardizer": moments},
            "hidden": {"FeedforwardNet": {f"layer_{i}": affine(self.net[i]) for i in (0, 2)}},
            "out": affine(self.net[4]),
            "logstdevs_1_Da": np.full((1, self.net[4].out_features), np.log(self.course.noise)),
        }
        return {"nonlin_type": "tanh", "GaussianPolicy": policy}


def collect(env, act, course, random):
    """The observations that a noisy, shoved robot meets, and its mean reward per step."""
    core, space = env.unwrapped, env.action_space
    observations, total, over = [], 0, True
    for _ in range(course.steps):
        if over:
            observation, _ = env.reset(seed=int(random.integers(1000, 2**31)))
        observations.append(observation)
        if random.random() < SHOVES_PER_SECOND * core.dt:
            core.data.qvel[:2] += random.normal(0, course.shove, 2)
        action = act(observation) + random.normal(0, course.noise, space.shape)
        observation, reward, *endings, _ = env.step(np.clip(action, space.low, space.high))
        total += reward
        over = any(endings)
    return np.array(observations), total / course.steps


def train(robot, teachers, out):
    course = COURSES[robot]
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    env = make_env(robot, course)
    teacher = mean_action(pickle.loads((teachers / f"{course.task}-v2.pkl").read_bytes()))
    student = Student(env.observation_space.shape[0], env.action_space.shape[0], course)
    driver, seen = teacher, []
    for index in range(course.rounds):
        met, reward = collect(env, driver, course, random)
        print(f"{robot} round {index}: {reward:.3f} a step", flush=True)
        seen.append(met)
        observations = np.concatenate(seen)
        # Motors saturate, so labels far past their bounds would only waste capacity.
        reach = 1.5 * env.action_space.high
        student.fit(observations, np.clip(teacher(observations), -reach, reach))
        driver = mean_action(student.saved())
    (out / f"{robot}.json").write_text(json.dumps(student.saved(), default=np.ndarray.tolist))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("teachers", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("robots", nargs="*", default=list(COURSES))
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.robots:
        train(name, arguments.teachers, arguments.out)

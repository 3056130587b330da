"""Trains the cart-pole balancer with Stable-Baselines3's PPO, in about a minute on one core.

python train.py cartpole.zip
npx rlwasm convert cartpole.zip -o cartpole.rlw
"""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

model = PPO(
    "MlpPolicy",
    make_vec_env("CartPole-v1", n_envs=8, seed=0),
    n_steps=128,
    batch_size=256,
    gamma=0.98,
    gae_lambda=0.9,
    learning_rate=lambda remaining: 2e-3 * remaining,
    policy_kwargs={"net_arch": [32, 32]},
    seed=0,
)
model.learn(120_000)
model.save(sys.argv[1])

mean, deviation = evaluate_policy(model, make_vec_env("CartPole-v1", 20, seed=1000), 100)
print(f"Return over 100 episodes: {mean:.1f} +- {deviation:.1f}")

import { loadPolicy } from 'rlwasm';
import { CartPole } from 'rlwasm/envs/cartpole';

const policy = await loadPolicy(new URL('cartpole.rlw', import.meta.url));
const env = new CartPole();
let step = env.reset(0);
let steps = 0;
for (; !step.terminated && !step.truncated; steps++) step = env.step(policy.act(step.observation));
console.log(`The pole stayed up for ${steps} of 500 steps.`);

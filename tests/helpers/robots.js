import { existsSync } from 'node:fs';

const demo = new URL('../../demo/', import.meta.url);

/** node:test options that skip where the demo's own packages are not installed. */
export const needsDemo = {
  skip: !existsSync(new URL('node_modules/@mujoco/mujoco', demo)) && 'run `npm ci` in demo/ first',
};

export const envUrl = (name) => new URL(`envs/${name}.js`, demo);
export const policyUrl = (name) => new URL(`policies/${name}.rlw`, demo);

/** An environment that is freed when test `t` ends. */
export async function openEnv(t, name) {
  const env = await (await import(envUrl(name))).default();
  t.after(() => env.close());
  return env;
}

/**
 * @param {import('../../policy.js').Policy} policy
 * @param {string} url of the environment's module
 * @param {import('./episodes.js').Plan} plan
 * @param {import('./episodes.js').Listener} listener
 * @param {AbortSignal} [signal]
 */
export declare function playInWorkers(policy: import('../../policy.js').Policy, url: string, plan: import('./episodes.js').Plan, listener: import('./episodes.js').Listener, signal?: AbortSignal): Promise<void>;

// Node.js only: shares episodes among worker threads.
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { RlwasmError, messageOf } from '../../errors.js';

// After a request to stop, a worker has this long to close its environments.
const GRACE_MS = 1000;

/**
 * @param {import('../../policy.js').Policy} policy
 * @param {string} url of the environment's module
 * @param {import('./episodes.js').Plan} plan
 * @param {import('./episodes.js').Listener} listener
 * @param {AbortSignal} [signal]
 */
export async function playInWorkers(policy, url, plan, listener, signal) {
  const { workers } = plan;
  const pool = new Piscina({
    filename: new URL('worker.js', import.meta.url).href,
    minThreads: workers,
    maxThreads: workers,
    atomics: 'disabled',
    recordTiming: false,
  });
  const task = {
    bundle: policy.save(),
    math: policy.spec.math,
    url,
    plan: { ...plan, envs: Math.min(plan.envs, Math.ceil(plan.episodes / workers)) },
    taken: new Int32Array(new SharedArrayBuffer(4 * workers)),
  };
  const channels = Array.from({ length: workers }, () => new MessageChannel());
  const failed = new AbortController();
  const stopped = AbortSignal.any(signal ? [signal, failed.signal] : [failed.signal]);
  /** @param {any} news */
  const hear = (news) => {
    try {
      if (news.error) throw new RlwasmError(news.error.code, news.error.message);
      listener(news);
    } catch (error) {
      failed.abort(error);
    }
  };
  /** @param {unknown} cause */
  const crash = (cause) => {
    const message = `The environment brought its worker thread down: ${messageOf(cause)}`;
    failed.abort(new RlwasmError('ENVIRONMENT', message, { cause }));
  };
  const runs = channels.map(({ port1, port2 }, worker) => {
    port1.on('message', hear);
    return pool.run({ ...task, worker, port: port2 }, { transferList: [port2] }).catch(crash);
  });

  /** @type {NodeJS.Timeout | undefined} */
  let grace;
  await new Promise((resolve) => {
    Promise.all(runs).then(resolve);
    stopped.onabort = () => {
      for (const { port1 } of channels) port1.postMessage('stop');
      grace = setTimeout(resolve, GRACE_MS);
    };
    if (stopped.aborted) stopped.onabort(new Event('abort'));
  });
  stopped.onabort = null;
  clearTimeout(grace);
  for (const { port1 } of channels) {
    for (let next; (next = receiveMessageOnPort(port1));) hear(next.message);
    port1.close();
  }
  const reason = stopped.aborted && stopped.reason;
  await pool.destroy();
  if (reason) throw reason;
}

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, extname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const CONTENT_TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** The program that the environment variable names, or the first of `names` on PATH. */
export function findProgram(variable, names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable}.`);
  return path;
}

/** The machine's headless Chromium, as a Playwright browser. */
export async function launchChromium({ args = [], ...options } = {}) {
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: findProgram('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
    args: ['--disable-quic', '--enable-unsafe-swiftshader', ...args],
    ...options,
  });
}

/**
 * A static host for `folder` on a free loopback port. `url` ends in a slash. `routes` maps a path
 * to a request handler that takes the place of a file.
 */
export async function serve(folder, { headers = {}, routes = {} } = {}) {
  const root = resolve(folder instanceof URL ? fileURLToPath(folder) : folder);
  const server = createServer(async (request, response) => {
    response.setHeaders(new Map(Object.entries(headers)));
    try {
      const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
      if (Object.hasOwn(routes, path)) return await routes[path](request, response);
      const file = join(root, path.endsWith('/') ? `${path}index.html` : path);
      if (!file.startsWith(root + sep)) throw new Error('outside the folder');
      const body = await readFile(file);
      response.setHeader(
        'content-type',
        CONTENT_TYPES[extname(file)] ?? 'application/octet-stream',
      );
      response.end(body);
    } catch {
      response.statusCode = 404;
      response.end('Not found');
    }
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
}

import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

/** @param {string} relative */
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/**
 * Resolves `rlwasm` through the `exports` of this repository, so that the page can import only what
 * an installed copy would allow.
 * @type {import('vite').Plugin}
 */
const library = {
  name: 'rlwasm-from-source',
  enforce: 'pre',
  resolveId(id) {
    return /^rlwasm(\/|$)/.test(id) ? this.resolve(id, path('../package.json')) : null;
  },
};

export default defineConfig({
  base: './',
  plugins: [library],
  define: {
    'import.meta.env.PHYSICS_BYTES': statSync(path('node_modules/@mujoco/mujoco/mujoco.wasm')).size,
  },
  server: { fs: { allow: [path('..')] } },
  // Pre-bundling would part MuJoCo's script from the .wasm file beside it.
  optimizeDeps: { exclude: ['@mujoco/mujoco'] },
  build: { target: 'es2022', assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});

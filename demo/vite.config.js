import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import library from '../package.json' with { type: 'json' };

const root = new URL('..', import.meta.url);

// The page may import only what the package exports, exactly as an installed copy would allow.
const alias = Object.entries(library.exports).map(([subpath, target]) => ({
  find: new RegExp(`^${library.name}${subpath.slice(1)}$`),
  replacement: fileURLToPath(new URL(typeof target === 'string' ? target : target.default, root)),
}));

export default defineConfig({
  base: './',
  resolve: { alias },
  server: { fs: { allow: [fileURLToPath(root)] } },
  // Pre-bundling would part MuJoCo's script from the .wasm file beside it.
  optimizeDeps: { exclude: ['@mujoco/mujoco'] },
  build: { target: 'es2022', assetsInlineLimit: 0, chunkSizeWarningLimit: 1000 },
});

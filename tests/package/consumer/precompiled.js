// Like an edge runtime: modules are compiled ahead of time, and compiling bytes is forbidden.
import { readFileSync } from 'node:fs';
import { loadPolicy } from 'rlwasm';
import { exactHash } from './hash.js';

const { Module, instantiate } = WebAssembly;
const module = new Module(readFileSync(new URL(import.meta.resolve('rlwasm/runtime.wasm'))));

function forbid() {
  throw new WebAssembly.CompileError('Wasm code generation disallowed by embedder');
}
WebAssembly.compile = WebAssembly.compileStreaming = WebAssembly.instantiateStreaming = forbid;
WebAssembly.Module = new Proxy(Module, { construct: forbid });
WebAssembly.instantiate = async (code, imports) =>
  code instanceof Module ? instantiate(code, imports) : forbid();

const options = process.argv[2] === 'with-module' ? { module } : {};
const found = await exactHash(
  (source) => loadPolicy(source, options),
  (name) => `public/format1/${name}`,
).then(
  (hash) => ({ hash }),
  (error) => ({ error: error.message }),
);
console.log(JSON.stringify(found));

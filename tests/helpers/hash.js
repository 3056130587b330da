// One hash of exact math's results, for every host. tests/c/test_hash.c computes it natively.

export const BUNDLES = ['mlp', 'int16', 'vision', 'recurrent', 'functions', 'features'];
export const EXPECTED_HASH = '66008b71';
const AGENTS = 23;

const inputValue = ({ kind, role }, i) =>
  role === 'mask' ? 1 : kind === 'feature' ? (i * 37) % 16 : ((i * 37 + 11) % 64) / 64;

/** The rows from `first` on of each input that is wanted. */
function inputsOf({ inputs }, first, rows, wanted = () => true) {
  const entries = inputs
    .filter(wanted)
    .map((input) => [
      input.name,
      Float32Array.from({ length: rows * input.size }, (_, i) =>
        inputValue(input, first * input.size + i),
      ),
    ]);
  return Object.fromEntries(entries);
}

const wordsOf = (array) => [...new Uint32Array(array.buffer)];

/**
 * Every output for a crowd, which must equal each agent's alone, then two steps of actions, sampled
 * where they can be. `readBundle` takes a file name in tests/fixtures/format1.
 */
export async function exactHash(loadPolicy, readBundle) {
  const words = [];
  for (const name of BUNDLES) {
    const policy = await loadPolicy(await readBundle(`${name}.rlw`));
    const { spec } = policy;
    const alone = Array.from({ length: AGENTS }, (_, row) => policy.run(inputsOf(spec, row, 1)));
    for (const [output, array] of Object.entries(policy.run(inputsOf(spec, 0, AGENTS)))) {
      if (String(wordsOf(array)) !== String(alone.flatMap((row) => wordsOf(row[output])))) {
        throw new Error(`${name}: ${output} differs between a crowd and one agent`);
      }
      words.push(...wordsOf(array));
    }
    const crowd = policy.agents(AGENTS, { sample: spec.action.canSample, seed: 7 });
    const observations = inputsOf(spec, 0, AGENTS, ({ role }) => role !== 'state');
    words.push(...wordsOf(crowd.act(observations)), ...wordsOf(crowd.act(observations)));
    policy.dispose();
  }
  // FNV-1a over words, with a shift so that high bits reach the low ones.
  const mix = (hash, word) => Math.imul(hash ^ word ^ (word >>> 15), 16777619) >>> 0;
  return words.reduce(mix, 2166136261).toString(16).padStart(8, '0');
}

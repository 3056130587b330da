// ONNX Runtime, wasm or native: every graph optimization, one thread, and input tensors that wrap
// the caller's arrays.

export function createSession(ort, onnx, options) {
  return ort.InferenceSession.create(onnx, {
    graphOptimizationLevel: 'all',
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    ...options,
  });
}

export async function prepareOrt(ort, { graph, onnx, agents, observations }) {
  const session = await createSession(ort, onnx);
  const [input] = graph.inputs;
  const tensor = (data, node) => new ort.Tensor('float32', data, [agents, ...node.shape]);
  const tensors = new Map();
  const feeds = {};
  for (const state of graph.states) {
    feeds[state.name] = tensor(new Float32Array(agents * state.shape[0]), state);
  }
  return {
    isAsync: true,
    async step(index) {
      const rows = observations(index);
      if (!tensors.has(rows)) tensors.set(rows, tensor(rows, input));
      feeds[input.name] = tensors.get(rows);
      const outputs = await session.run(feeds);
      for (const state of graph.states) feeds[state.name] = outputs[state.nextName];
      return outputs.action.data;
    },
    dispose: () => session.release(),
  };
}

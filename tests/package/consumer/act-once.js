export function actOnce(policy) {
  const observation = Array.from({ length: policy.spec.observationSize }, (_, i) => (i % 5) / 4);
  return Array.from(policy.act(observation));
}

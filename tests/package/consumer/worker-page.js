import { show } from './survey.js';

const worker = new Worker('plain.js', { type: 'module' });
worker.onmessage = ({ data }) => show(data);
worker.onerror = ({ message }) => show({ error: `worker: ${message}` });

// Stands in for pool.js on hosts without Node's worker threads.
import { RlwasmError } from '../../errors.js';

export async function playInWorkers() {
  throw new RlwasmError('HOST', 'The option "workers" needs Node.js. Leave it out here.');
}

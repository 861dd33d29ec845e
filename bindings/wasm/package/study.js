// The two functions of `outflank::study`, on which the analysis board runs. Their messages belong to
// the page of the same release, so the package does not export them.

/** @import { Engine } from "./engine.js" */
import { Remote } from "./remote.js";

const remote = new Remote(() => new Worker(new URL("./study-worker.js", import.meta.url), { type: "module" }), []);

/** @type {(request: Blob) => Promise<string>} */
export const answer = (request) => remote.call(["answer", request]);

/**
 * It ends once the question is answered, or the engine has stopped.
 * @type {(engine: Engine, question: string, signal: AbortSignal, onReport: (json: string) => void) => Promise<unknown>}
 */
export const think = (engine, question, signal, onReport) => engine._call(["think", question], signal, onReport);
